/* otfprofile: where the time of a parallel run goes.  */

#include "otfprofile/command.h"

int main(int argc, char **argv)
{
    return command_run(NULL, argc, argv);
}
