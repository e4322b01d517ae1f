/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element "testcamera": a source with a fixed number of buffers, as V4L2
 * has. It makes as many as the allocation query's minimum and its property
 * "spare" more, and waits for all of them before it renegotiates. With "hidden"
 * its buffers name no pool, as those of a camera's SDK. With "plain" they have
 * memory that their pool can replace. It can seek, and ends after "frames" if
 * that is set. With "noise" its pixels are seeded noise. "padding" widens its
 * rows, and "crop" and "region" add such metas. */

#pragma once

void camera_register (void);
