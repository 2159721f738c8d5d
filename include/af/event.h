/// @file
/// Events, which mark a point in a device's work.
#pragma once

#include <af/defines.h>

typedef void* af_event;

#ifdef __cplusplus
extern "C" {
#endif

/// A new event. Until it is marked, waiting for it returns at once.
AFAPI af_err af_create_event(af_event* eventHandle);

/// Releases the event.
AFAPI af_err af_delete_event(af_event eventHandle);

/// Makes the event stand for the work launched so far on the active back end.
AFAPI af_err af_mark_event(af_event eventHandle);

/// Makes later work on the active back end wait for the event.
AFAPI af_err af_enqueue_wait_event(af_event eventHandle);

/// Waits for the event.
AFAPI af_err af_block_event(af_event eventHandle);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
