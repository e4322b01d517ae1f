/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Looks each byte up in a table of 256, which a file may hold. With grid=bytes.
 */
kernel void
curve (global const uchar *in, global uchar *out, constant uchar *table)
{
  out[get_global_id (0)] = table[in[get_global_id (0)]];
}
