/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes each band of a launch look like a part of one launch over the frame.
 * That has GST_GRID_WIDTH by GST_GRID_HEIGHT work items. With GST_FOLD it has
 * one dimension, which is launched as rows of that many. GST_GROUP_WIDTH and
 * GST_GROUP_HEIGHT are defined for a kernel that knows of work groups. */

#ifdef GST_FOLD
#define GST_ID(dimension) \
  ((dimension) == 0 ? get_global_id (1) * GST_FOLD + get_global_id (0) : 0)
#else
#define GST_ID(dimension) get_global_id (dimension)
#endif

#define GST_OF(dimension, first, second) \
  (size_t) ((dimension) == 0 ? (first) : (dimension) == 1 ? (second) : 1)

/* For the generated entry points. */
static inline size_t
gst_cl_column (void)
{
  return get_global_id (0);
}
#define GST_CL_COLUMN gst_cl_column ()

static inline size_t
gst_global_id (uint dimension)
{
  return GST_ID (dimension);
}

#ifdef GST_GROUP_WIDTH
/* In the launch that warms a driver up, and past the end of the last row. */
static inline bool
gst_cl_is_idle (void)
{
#ifdef GST_FOLD
  if ((get_group_id (1) + get_global_offset (1)) * GST_FOLD +
          get_group_id (0) * GST_GROUP_WIDTH >=
      GST_GRID_WIDTH)
    return true;
#endif
  return get_work_dim () == 3;
}

/* It is the same for a whole group, and the compiler must see that. */
static inline size_t
gst_group_id (uint dimension)
{
  const size_t row =
      get_group_id (1) + get_global_offset (1) / GST_GROUP_HEIGHT;

#ifdef GST_FOLD
  return dimension == 0 ? row * (GST_FOLD / GST_GROUP_WIDTH) + get_group_id (0)
                        : 0;
#else
  return dimension == 1 ? row : get_group_id (dimension);
#endif
}

#undef get_group_id
#undef get_num_groups
#define get_group_id(dimension) gst_group_id (dimension)
#define get_num_groups(dimension) \
  GST_OF (dimension, GST_GRID_WIDTH / GST_GROUP_WIDTH, \
      GST_GRID_HEIGHT / GST_GROUP_HEIGHT)
#endif

#undef get_global_id
#undef get_global_size
#undef get_global_offset
#undef get_global_linear_id
#undef get_work_dim
#define get_global_id(dimension) gst_global_id (dimension)
#define get_global_size(dimension) \
  GST_OF (dimension, GST_GRID_WIDTH, GST_GRID_HEIGHT)
#define get_global_offset(dimension) ((size_t) 0)
#define get_global_linear_id() \
  (gst_global_id (1) * GST_GRID_WIDTH + gst_global_id (0))
#ifdef GST_FOLD
#define get_work_dim() 1u
#else
#define get_work_dim() 2u
#endif
