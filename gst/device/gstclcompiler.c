/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcompiler.h"

#include <string.h>

#include "gstclcodes.h"

#define MAX_NAME 1024
#define MAX_LOG 8192
#define LINE_RESET "#line "
#define REFUSED_ARGUMENT \
  "\\b(size_t|ptrdiff_t|u?intptr_t|bool)\\b.* kernel (parameter|argument)"
#define SIZE_HINT \
  "A kernel's argument cannot be a size_t or a bool, whose size differs from " \
  "device to device. Make it an int or a ulong"

/* NVIDIA's compiler ignores #line, and calls the whole text "<kernel>". */
static gboolean
relocate (const GMatchInfo *match, GString *result, gpointer lines)
{
  g_autofree gchar *number = g_match_info_fetch (match, 1);
  g_autofree gchar *file = g_strdup ("<kernel>");
  const guint64 physical = g_ascii_strtoull (number, NULL, 10);
  guint64 logical = physical;

  for (guint64 i = 0; ((gchar **) lines)[i] && i + 1 < physical; i++) {
    const gchar *line = ((gchar **) lines)[i], *name = strchr (line, '"');

    if (g_str_has_prefix (line, LINE_RESET) && name &&
        g_str_has_suffix (name + 1, "\"")) {
      g_autofree gchar *escaped = g_strndup (name + 1, strlen (name) - 2);

      g_free (file);
      file = g_strcompress (escaped);
      logical = g_ascii_strtoull (line + strlen (LINE_RESET), NULL, 10) +
          physical - i - 2;
    }
  }

  g_string_append_printf (result, "%s:%" G_GUINT64_FORMAT, file, logical);
  return FALSE;
}

static gchar *
read_log (const gchar *text, cl_program program, cl_device_id device,
    GstClActivity *activity)
{
  size_t size = 0;

  GST_CL_CALL (activity, NULL, clGetProgramBuildInfo, program, device,
      CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree gchar *log = g_malloc0 (size + 1);
  GST_CL_CALL (activity, NULL, clGetProgramBuildInfo, program, device,
      CL_PROGRAM_BUILD_LOG, size, log, NULL);

  g_autofree gchar *valid = g_strstrip (
      g_utf8_make_valid (log, (gssize) MIN (strlen (log), MAX_LOG)));
  g_autoptr (GRegex) place = g_regex_new ("<kernel>:([0-9]+)", 0, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  return g_regex_replace_eval (place, valid, -1, 0, 0, relocate, lines, NULL);
}

cl_program
gst_cl_compile (GstClContext *context, const gchar *text, const gchar *options,
    GstClActivity *activity, GError **error)
{
  g_autofree gchar *all_options =
      g_strstrip (g_strconcat ("-cl-kernel-arg-info ", options, NULL));
  cl_device_id device = context->info->device_id;
  cl_program program;

  if (!GST_CL_CREATE (activity, error, program, clCreateProgramWithSource,
          context->handle, 1, &text, NULL))
    return NULL;

  activity->call = "clBuildProgram";
  cl_int code = clBuildProgram (program, 1, &device, all_options, NULL, NULL);
  if (code == CL_SUCCESS)
    return program;

  if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS ||
      code == CL_COMPILER_NOT_AVAILABLE) {
    g_autofree gchar *log = read_log (text, program, device, activity);
    g_autofree gchar *with = options
        ? g_strdup_printf (" with build-options \"%s\"", options)
        : g_strdup ("");

    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "build stage: clBuildProgram gave %s%s:\n%s%s", gst_cl_code_name (code),
        with, log,
        g_regex_match_simple (REFUSED_ARGUMENT, log, 0, 0) ? "\n" SIZE_HINT
                                                           : "");
  } else {
    gst_cl_activity_check (activity, code, error);
  }
  GST_CL_CLEAR (activity, program, clReleaseProgram);
  return NULL;
}

static gchar *
choose_kernel (cl_program program, const gchar *wanted, GstClActivity *activity,
    GError **error)
{
  size_t count = 0, size = 0;

  /* Rusticl aborts when asked for the names of no kernels. */
  if (!GST_CL_CALL (activity, error, clGetProgramInfo, program,
          CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL))
    return NULL;
  if (count == 0) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "it holds no kernel: a kernel's definition starts with \"kernel "
        "void\"");
    return NULL;
  }

  if (!GST_CL_CALL (activity, error, clGetProgramInfo, program,
          CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size))
    return NULL;
  g_autofree gchar *list = g_malloc0 (size + 1);
  if (!GST_CL_CALL (activity, error, clGetProgramInfo, program,
          CL_PROGRAM_KERNEL_NAMES, size, list, NULL))
    return NULL;

  g_auto (GStrv) names = g_strsplit (list, ";", -1);
  if (wanted ? g_strv_contains ((const gchar *const *) names, wanted)
             : count == 1)
    return g_strdup (wanted ? wanted : names[0]);

  g_autofree gchar *listed = g_strjoinv (", ", names);
  if (wanted)
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "it has no kernel \"%s\"; it has: %s", wanted, listed);
  else
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "it holds several kernels; set the kernel property to one of: %s",
        listed);
  return NULL;
}

static gboolean
read_param (cl_kernel kernel, guint index, GstClParam *param,
    GstClActivity *activity, GError **error)
{
  gchar name[MAX_NAME], type[MAX_NAME];
  cl_kernel_arg_address_qualifier address;
  cl_kernel_arg_type_qualifier qualifier;
  cl_kernel_arg_access_qualifier access;
  GstClSpace space = GST_CL_SPACE_VALUE;

  if (!GST_CL_CALL (activity, error, clGetKernelArgInfo, kernel, index,
          CL_KERNEL_ARG_NAME, sizeof name, name, NULL) ||
      !GST_CL_CALL (activity, error, clGetKernelArgInfo, kernel, index,
          CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL) ||
      !GST_CL_CALL (activity, error, clGetKernelArgInfo, kernel, index,
          CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address, NULL) ||
      !GST_CL_CALL (activity, error, clGetKernelArgInfo, kernel, index,
          CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier, &qualifier, NULL))
    return FALSE;

  if (g_str_has_suffix (type, "image2d_t")) {
    if (!GST_CL_CALL (activity, error, clGetKernelArgInfo, kernel, index,
            CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL))
      return FALSE;
    gst_cl_param_init (param, name, "image2d_t", GST_CL_SPACE_IMAGE,
        access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    return access != CL_KERNEL_ARG_ACCESS_READ_WRITE ||
        GST_CL_REFUSE (error, BUILD,
            "the image \"%s\" is read_write; declare a read_only one for the "
            "input and a write_only one for the output",
            name);
  }

  if (g_str_equal (type, "sampler_t"))
    space = GST_CL_SPACE_SAMPLER;
  else if (address == CL_KERNEL_ARG_ADDRESS_GLOBAL)
    space = GST_CL_SPACE_GLOBAL;
  else if (address == CL_KERNEL_ARG_ADDRESS_CONSTANT)
    space = GST_CL_SPACE_CONSTANT;
  else if (address == CL_KERNEL_ARG_ADDRESS_LOCAL)
    space = GST_CL_SPACE_LOCAL;
  gst_cl_param_init (
      param, name, type, space, (qualifier & CL_KERNEL_ARG_TYPE_CONST) != 0);

  if (strstr (type, "image") && !param->is_pointer)
    return GST_CL_REFUSE (error, BUILD,
        "argument \"%s\" has the type %s; a frame is an image2d_t, and a table "
        "is a constant pointer",
        name, param->type);
  return param->is_pointer || param->scalar != GST_CL_SCALAR_OTHER ||
      space == GST_CL_SPACE_SAMPLER ||
      GST_CL_REFUSE (error, BUILD,
          "argument \"%s\" has the type %s; declare it as a pointer, or as a "
          "built-in number or vector type with no typedef",
          name, param->type);
}

static GstClSignature *
read_signature (cl_kernel kernel, const gchar *name, GstClActivity *activity,
    GError **error)
{
  cl_uint count = 0;

  if (!GST_CL_CALL (activity, error, clGetKernelInfo, kernel,
          CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return NULL;

  g_autoptr (GstClSignature) signature = gst_cl_signature_new (name, count);
  for (guint i = 0; i < count; i++) {
    if (!read_param (kernel, i, &signature->params[i], activity, error))
      return NULL;
  }
  return g_steal_pointer (&signature);
}

GstClSignature *
gst_cl_inspect (GstClContext *context, cl_program program, const gchar *name,
    GstClActivity *activity, GError **error)
{
  g_autofree gchar *chosen = choose_kernel (program, name, activity, error);
  size_t group[3] = { 0 };
  cl_ulong local = 0;
  cl_kernel kernel;

  if (!chosen ||
      !GST_CL_CREATE (activity, error, kernel, clCreateKernel, program, chosen))
    return NULL;

  GstClSignature *signature =
      GST_CL_CALL (activity, error, clGetKernelWorkGroupInfo, kernel,
          context->info->device_id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
          sizeof group, group, NULL) &&
          GST_CL_CALL (activity, error, clGetKernelWorkGroupInfo, kernel,
              context->info->device_id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local,
              &local, NULL)
      ? read_signature (kernel, chosen, activity, error)
      : NULL;
  for (guint i = 0; signature && i < 2; i++)
    signature->group[i] = group[i];
  if (signature)
    signature->local_size = local;
  GST_CL_CLEAR (activity, kernel, clReleaseKernel);

  /* PoCL would abort at the launch. */
  if (signature && local > context->info->max_local) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "its local memory needs %" G_GUINT64_FORMAT
        " bytes, and the limit is %" G_GUINT64_FORMAT
        " (CL_DEVICE_LOCAL_MEM_SIZE)",
        (guint64) local, context->info->max_local);
    g_clear_pointer (&signature, gst_cl_signature_unref);
  }
  return signature;
}
