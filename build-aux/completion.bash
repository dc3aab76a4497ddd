# shellcheck shell=bash
# Completion for all programs of otfutils, installed under the name of each. The options come from
# the program's help, so they cannot drift from it. Anything else is completed as a file name.

_otfutils() {
    [[ $2 == -* ]] || return 0
    local options
    # The help of otfprofile-mpi is otfprofile's, which needs no MPI to start.
    options=$(LC_ALL=C "${1/otfprofile-mpi/otfprofile}" --help 2>/dev/null |
        sed -nE 's/^ {1,6}((-[^ ]+, )*-[[:alnum:]_-]+).*/\1/p' | tr , ' ')
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$2")
}

complete -o default -F _otfutils "${BASH_SOURCE[0]##*/}"
