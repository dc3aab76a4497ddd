/* --serve as part of a run of otfprofile.  */
#pragma once

#include "otfprofile/html/data.h"
#include "otfprofile/job.h"

struct serve_options {
    bool wanted;
    uint16_t port;  /* 0: any that is free */
    double seconds; /* for a request; 0: it depends on how long the trace took to read */
};

/* Checks the other options, and turns off what JOB would write unasked.  */
bool serve_check(struct job *job, GError **error);

struct service;

/* With the trace open: takes the port, but answers nothing yet.  */
struct service *service_new(struct job *job, const struct serve_options *options, GError **error);

/* With all files written: starts to serve PAGE, and prints its address.  */
bool service_start(struct service *service, struct page *page, GError **error);

/* Returns after a signal such as that of Ctrl-C, when no request is being answered any more.  */
void service_run(struct service *service);

/* SERVICE may be NULL.  */
void service_free(struct service *service);
