/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A stand-in for libnvcuvid.so.1 that decodes nothing. Without it the plugin
 * nvcodec has no elements at all. */

#define NOT_SUPPORTED 801

#define REFUSES(name) \
  int name (void) { return NOT_SUPPORTED; }

/* clang-format off */
REFUSES (cuvidCreateDecoder)
REFUSES (cuvidCreateVideoParser)
REFUSES (cuvidCtxLock)
REFUSES (cuvidCtxLockCreate)
REFUSES (cuvidCtxLockDestroy)
REFUSES (cuvidCtxUnlock)
REFUSES (cuvidDecodePicture)
REFUSES (cuvidDestroyDecoder)
REFUSES (cuvidDestroyVideoParser)
REFUSES (cuvidGetDecoderCaps)
REFUSES (cuvidMapVideoFrame64)
REFUSES (cuvidParseVideoData)
REFUSES (cuvidUnmapVideoFrame64)
/* clang-format on */
