// esslc: compiles, links, runs and exports GLSL ES 1.00 and 3.00 shaders.
// Made by cbindgen from src/capi; do not edit.
//
// - Any pointer may be null. A call that lacks something it needs gives null, 0, -1 or
//   ESSLC_INVALID_VALUE, and changes nothing. Any other pointer must be valid for the length given with it.
//   A buffer that a call writes must not overlap any other that it is given.
// - A call that returns a pointer to an Esslc object gives it to you, to pass once to its _free function.
//   No object refers to another, so they can be freed in any order. Only texture units point to your memory.
// - Unless `log` is null, *log always gets a new log, on success too.
// - A call that copies text writes at most `capacity` bytes, always with a NUL, and returns the capacity
//   that the whole text needs. Pass a null buffer to ask.
// - A register is four 32-bit values, declared as floats. Where one is an integer, move its bits with memcpy.
// - There is no global state. Threads may share an object while all pass it as const.
// - Every call needs the default floating-point mode: rounding to nearest, subnormals neither flushed to zero
//   nor read as zero (FTZ and DAZ on x86, FZ on ARM), and no traps. In another, constants and results can
//   change. If your thread runs in a guest's mode, save it with fegetenv, call fesetenv(FE_DFL_ENV), and
//   restore it afterwards. A texture callback must return in the default mode too.
// - No Rust panic leaves a call: it gives null or ESSLC_INTERNAL_ERROR.

#ifndef ESSLC_H
#define ESSLC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `GL_VERTEX_SHADER`.
#define ESSLC_VERTEX 35633

// `GL_FRAGMENT_SHADER`.
#define ESSLC_FRAGMENT 35632

// `GL_INVALID_INDEX`.
#define ESSLC_INVALID_INDEX 4294967295

// `vertex.attrib[slot]` in ARB; an input's location in SPIR-V and GLSL.
#define ESSLC_ROLE_ATTRIBUTE 0

// `texcoord[slot]` in ARB; a location in SPIR-V.
#define ESSLC_ROLE_VARYING 1

// `program.local[slot]` in ARB; byte `16 * slot` of the stage's buffer of uniforms in SPIR-V.
#define ESSLC_ROLE_UNIFORM 2

// `texture[slot]` in ARB; in SPIR-V, `slot` after the stage's first combined image sampler.
#define ESSLC_ROLE_SAMPLER 3

// A colour that a fragment shader declares: `result.color[slot]` in ARB; an output's location in SPIR-V and GLSL.
#define ESSLC_ROLE_OUTPUT 4

// A uniform block, or one element of an array of them: in SPIR-V, `slot` after the stage's first block.
#define ESSLC_ROLE_BLOCK 5

// The second colour for blending into draw buffer `slot`.
#define ESSLC_ROLE_SECOND_OUTPUT 6

// What draw buffer `slot` holds, for framebuffer fetch: that input attachment in SPIR-V, and in GLSL the sampler that
// `glsl_name` names.
#define ESSLC_ROLE_LAST_COLOR 7

// `GL_INTERLEAVED_ATTRIBS`.
#define ESSLC_INTERLEAVED_ATTRIBS 35980

// `GL_SEPARATE_ATTRIBS`.
#define ESSLC_SEPARATE_ATTRIBS 35981

// GLSL ES 1.00 as conformant native drivers accept it.
#define ESSLC_PROFILE_ES 0

// WebGL 1.
#define ESSLC_PROFILE_WEBGL 1

// `ESSLC_PROFILE_ES`, and the mistakes that shipped apps contain, each with a warning.
#define ESSLC_PROFILE_LENIENT 2

// GLSL ES 1.00 and 3.00, as an OpenGL ES 3.0 phone accepts them.
#define ESSLC_PROFILE_ES3 3

// WebGL 2.
#define ESSLC_PROFILE_WEBGL2 4

// `ESSLC_PROFILE_ES3`, and the mistakes that shipped apps contain, each with a warning.
#define ESSLC_PROFILE_LENIENT3 5

// The list of a program's active attributes.
#define ESSLC_ATTRIBUTES 0

// The list of a program's active uniforms outside any block, with structs flattened.
#define ESSLC_UNIFORMS 1

// The list of the varyings that a program's fragment shader uses.
#define ESSLC_VARYINGS 2

// The list of the outputs that a GLSL ES 3.00 fragment shader declares and uses.
#define ESSLC_OUTPUTS 3

// The list of what transform feedback captures.
#define ESSLC_CAPTURED 4

// OpenGL ES 3.0's list of active uniforms: `ESSLC_UNIFORMS`, and then the members of the active blocks.
#define ESSLC_UNIFORMS_AND_MEMBERS 5

// The fragment shader can discard.
#define ESSLC_DISCARDS 1

// The fragment shader uses `dFdx`, `dFdy` or `fwidth`.
#define ESSLC_USES_DERIVATIVES 2

// A fragment's result can depend on its quad: through derivatives, or a texture's level of detail.
#define ESSLC_NEEDS_QUADS 4

// The vertex shader reads textures.
#define ESSLC_VERTEX_TEXTURES 8

// `gl_FragColor` goes to every draw buffer, since the shader enables `GL_EXT_draw_buffers`.
#define ESSLC_BROADCASTS_COLOR 16

// The invocations in a batch. A row is one component of one register for all of them: so many floats, aligned to 64 bytes.
#define ESSLC_BATCH_SIZE 128

// `GL_TEXTURE_EXTERNAL_OES`, as a target to bind to.
#define ESSLC_TEXTURE_EXTERNAL 36197

// `GL_TEXTURE_2D`, which also serves external images: see `esslc_lookup_is_external`.
#define ESSLC_TEXTURE_2D 3553

// `GL_TEXTURE_3D_OES`.
#define ESSLC_TEXTURE_3D 32879

// `GL_TEXTURE_CUBE_MAP`.
#define ESSLC_TEXTURE_CUBE_MAP 34067

// `GL_TEXTURE_2D_ARRAY`. A lookup's third coordinate is the layer, not yet rounded.
#define ESSLC_TEXTURE_2D_ARRAY 35866

// One stage of a program, ready to run. Shading allocates nothing.
typedef struct EsslcExecutor EsslcExecutor;

// One stage in a host's language, and its bindings.
typedef struct EsslcExport EsslcExport;

// Settings for a host's GLSL. Wherever they are read, null means the defaults. Give both stages of a program the same.
typedef struct EsslcGlslOptions EsslcGlslOptions;

// The state of a GL program object that takes effect when it is linked. Limits are checked then.
typedef struct EsslcLinkState EsslcLinkState;

// The errors and warnings of one call.
typedef struct EsslcLog EsslcLog;

// Settings for compiling and linking. Wherever they are read, null means the defaults.
typedef struct EsslcOptions EsslcOptions;

// A linked program.
typedef struct EsslcProgram EsslcProgram;

// One compiled shader.
typedef struct EsslcShader EsslcShader;

// Settings for SPIR-V. Wherever they are read, null means the defaults. Give both stages of a program the same.
typedef struct EsslcSpirvOptions EsslcSpirvOptions;

// Textures by unit and target. Unlike other objects, it points to your memory: a bound image's bytes must stay valid
// while you shade with it, and must not change during such a call.
typedef struct EsslcTextureUnits EsslcTextureUnits;

// The values of one program's uniforms.
typedef struct EsslcUniforms EsslcUniforms;

// `ESSLC_OK`, or why a call did nothing. Where GL has the error, the number is GL's.
typedef uint32_t EsslcStatus;

// How one stage knows a block. Both are -1 if the stage does not use it.
typedef struct EsslcBlockPlacement {
  // What `esslc_executor_set_block` takes it by.
  int64_t index;
  // The `u` register that holds its first sixteen bytes.
  int32_t first_register;
} EsslcBlockPlacement;

// An active uniform block, or one element of an array of them.
typedef struct EsslcBlock {
  // The name that GL reports, such as "Light[1]". It lasts as long as the program.
  const char *name;
  // `GL_UNIFORM_BLOCK_DATA_SIZE`.
  uint32_t size;
  // The index in `ESSLC_UNIFORMS_AND_MEMBERS` of its first member, which the others follow.
  uint32_t first_member;
  // `GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS`.
  uint32_t member_count;
  // How the vertex shader knows it.
  struct EsslcBlockPlacement vertex;
  // How the fragment shader knows it.
  struct EsslcBlockPlacement fragment;
} EsslcBlock;

// What `glGetActiveUniformsiv` says of where a uniform lies. Outside any block, the numbers are -1.
typedef struct EsslcUniformLayout {
  // `GL_UNIFORM_BLOCK_INDEX`.
  int32_t block_index;
  // `GL_UNIFORM_OFFSET`.
  int32_t offset;
  // `GL_UNIFORM_ARRAY_STRIDE`.
  int32_t array_stride;
  // `GL_UNIFORM_MATRIX_STRIDE`.
  int32_t matrix_stride;
  // `GL_UNIFORM_IS_ROW_MAJOR`.
  bool row_major;
} EsslcUniformLayout;

// What a draw buffer holds before the fragment is stored, which the shader reads by framebuffer fetch.
typedef struct EsslcLastColor {
  // The draw buffer.
  uint32_t location;
  // The `GLenum` of the type that the shader takes it as, such as `GL_FLOAT_VEC4`.
  uint32_t gl_type;
  // The fragment shader's input register to put it in, from component x.
  uint32_t input_register;
} EsslcLastColor;

// Where a driver finds a variable, or one member of a struct. Each element of an array and each column of a matrix
// takes the next slot. What it points to lasts as long as its export.
typedef struct EsslcSlot {
  // The guest's name, such as "lights[1].color". An array's has no "[0]".
  const char *name;
  // Its name in GLSL for the host, which is the same unless the host's compiler would refuse that.
  const char *glsl_name;
  // The `GLenum` of its type, or of its elements'.
  uint32_t gl_type;
  // The length of an array, and 1 for anything else.
  uint32_t size;
  // One of the `ESSLC_ROLE_` kinds, which says what `slot` counts.
  uint32_t role;
  // Its first slot.
  uint32_t slot;
  // Its first component in each of its slots, 0 to 3.
  uint32_t component;
  // Whether it is a `flat` varying.
  bool is_flat;
  // For a uniform with an initialiser, the bits of each scalar, by element, column and then row. Otherwise null.
  const uint32_t *initial_bits;
  // How many those are.
  size_t initial_count;
} EsslcSlot;

// A shader, a prelude or an included file.
typedef struct EsslcFile {
  // What messages call it, in UTF-8. Files of one name are taken for the same file.
  const char *name;
  // Its bytes.
  const char *text;
  // How many there are.
  size_t length;
} EsslcFile;

// Finds the file for `#include "name"`, or `<name>`, in the file called `from`. It fills in `found` and gives true,
// or gives false. What `found` points to is copied before the next call. It must return normally.
typedef bool (*EsslcResolver)(void *user,
                              const char *name,
                              bool is_angled,
                              const char *from,
                              struct EsslcFile *found);

// One error or warning. Its strings last as long as its log.
typedef struct EsslcDiagnostic {
  // False for a warning.
  bool is_error;
  // Such as "S0032".
  const char *code;
  // What is wrong, as one line of UTF-8.
  const char *message;
  // What to do about it; may be empty.
  const char *help;
  // The source string, from 0.
  uint32_t string;
  // The line, from 1; 0 if there is none.
  uint32_t line;
  // The character in the line, from 1; 0 if there is none.
  uint32_t column;
} EsslcDiagnostic;

// What one call of `glBindAttribLocation` said.
typedef struct EsslcBinding {
  // The attribute.
  const char *name;
  // Its location.
  uint32_t index;
} EsslcBinding;

// Where a value lies in one stage's registers. Each column of a matrix takes the next register.
typedef struct EsslcPlacement {
  // The first register or sampler slot; -1 if the stage does not use the value.
  int32_t first_register;
  // The first component in each register, 0 to 3.
  uint32_t component;
  // Registers from one array element to the next.
  uint32_t stride;
} EsslcPlacement;

// An entry of one of the lists.
typedef struct EsslcVariable {
  // The name that GL reports, such as "lights[1].weights[0]". It lasts as long as the program.
  const char *name;
  // The length of the name without a uniform array's final "[0]".
  size_t base_name_length;
  // The `GLenum` of its type, such as `GL_FLOAT_VEC4`.
  uint32_t gl_type;
  // The declared length of an array, and 1 for anything else.
  uint32_t size;
  // Its first location; -1 for a varying, for what is captured, and for the members of `gl_DepthRange` and of blocks.
  int32_t location;
  // Where the vertex shader has it.
  struct EsslcPlacement vertex;
  // Where the fragment shader has it.
  struct EsslcPlacement fragment;
} EsslcVariable;

// How an entry of `ESSLC_CAPTURED` goes to a buffer. It is `registers` output registers from its placement's first,
// and `components` of each from its placement's component. They are copied in that order, four bytes each.
typedef struct EsslcCapture {
  // The index of the binding point whose buffer takes it.
  uint32_t buffer;
  // Bytes from the start of a vertex in that buffer.
  uint32_t offset;
  // Bytes from one vertex to the next in that buffer.
  uint32_t buffer_stride;
  // One for each column of each element.
  uint32_t registers;
  // 1 to 4.
  uint32_t components;
} EsslcCapture;

// One texture lookup for each of several invocations. Those whose result is not used may hold anything,
// NaN and infinity included.
typedef struct EsslcLookup {
  // The texture unit, which is the value of the sampler uniform.
  uint32_t unit;
  // One of the `ESSLC_TEXTURE_` kinds.
  uint32_t target;
  // How many invocations there are; a multiple of four.
  size_t lanes;
  // Each invocation's s, t and r, already divided if the lookup is projective.
  const float *coordinates[3];
  // Where each invocation's red, green, blue and alpha go.
  float *texels[4];
  // The channels that the shader reads, red in bit 0. The others need not be written.
  uint32_t channels;
  // For the `esslc_lookup_` functions.
  const void *internal;
} EsslcLookup;

// The caller's textures. With none, every lookup gives 0, 0, 0, 1.
typedef struct EsslcTextures {
  // Answers a lookup. It must return normally, and must not use the executor that called it.
  void (*sample)(void *user, const struct EsslcLookup *lookup);
  // Passed to `sample`.
  void *user;
} EsslcTextures;

// How a texture is sampled, in GL's numbers. Start from `esslc_sampler_state_default`.
typedef struct EsslcSamplerState {
  // `GL_TEXTURE_MIN_FILTER`.
  uint32_t minify;
  // `GL_TEXTURE_MAG_FILTER`.
  uint32_t magnify;
  // `GL_TEXTURE_WRAP_S`, `_T` and `_R`.
  uint32_t wrap[3];
  // `GL_TEXTURE_COMPARE_FUNC`, or 0 while `GL_TEXTURE_COMPARE_MODE` is `GL_NONE`.
  uint32_t compare;
  // `GL_TEXTURE_MIN_LOD`.
  float min_lod;
  // `GL_TEXTURE_MAX_LOD`.
  float max_lod;
  // `GL_TEXTURE_MAX_LEVEL`, counted from the base level.
  uint32_t max_level;
  // Completeness is OpenGL ES 2.0's: a size that is no power of two needs clamping and a filter without mipmaps.
  bool has_es2_rules;
} EsslcSamplerState;

// One level of a texture, or one face of a cube's level, in your memory. Rows go from t = 0 up.
typedef struct EsslcImage {
  // Null, or a side of 0, means that there is no such image.
  const void *bytes;
  // How many bytes may be read there.
  size_t length;
  // GL's `format` and `type` for these bytes, such as `GL_RGBA` and `GL_UNSIGNED_BYTE`. Or else a sized internal
  // format, such as `GL_SRGB8_ALPHA8`, with a `pixel_type` of 0.
  uint32_t format;
  // See `format`.
  uint32_t pixel_type;
  // The width, the height, and the slices or layers, of which a 2D image or a face has 1.
  uint32_t size[3];
  // The bytes from one row to the next, and from one layer to the next. 0 means that nothing lies between them.
  size_t strides[2];
} EsslcImage;

// One `texelFetch` for each of several invocations. Any coordinate or level may be outside the texture, and must then
// read zero. Later releases may add fields at the end.
typedef struct EsslcFetch {
  // The texture unit, which is the value of the sampler uniform.
  uint32_t unit;
  // One of the `ESSLC_TEXTURE_` kinds.
  uint32_t target;
  // As `esslc_lookup_is_external` says of a lookup.
  bool is_external;
  // As `esslc_lookup_texel_type` says of a lookup.
  uint32_t texel_type;
  // How many invocations there are; a multiple of four.
  size_t lanes;
  // Each invocation's column, row, and slice or layer, with any offset added.
  const int32_t *coordinates[3];
  // Each invocation's level.
  const int32_t *levels;
  // Where each invocation's red, green, blue and alpha go.
  float *texels[4];
  // The channels that the shader reads, red in bit 0. The others need not be written.
  uint32_t channels;
} EsslcFetch;

// A `textureSize`. Later releases may add fields at the end.
typedef struct EsslcSizeQuery {
  // The texture unit, which is the value of the sampler uniform.
  uint32_t unit;
  // One of the `ESSLC_TEXTURE_` kinds.
  uint32_t target;
  // As `esslc_lookup_is_external` says of a lookup.
  bool is_external;
  // The level, which may be any number.
  int32_t level;
  // The answer: the width, the height, and any depth or layers. They start as zeros, which mean no such level.
  uint32_t size[3];
} EsslcSizeQuery;

// More callbacks, under the rules of `EsslcTextures`. They get the `user` of the textures that shading is given,
// and are not called without those. Either may be null.
typedef struct EsslcTextureQueries {
  // `sizeof(EsslcTextureQueries)`, so that later releases can add callbacks.
  size_t struct_size;
  // Answers a `texelFetch`. With none, each gives 0, 0, 0, 1.
  void (*fetch)(void *user, const struct EsslcFetch *fetch);
  // Answers a `textureSize`. With none, each gives zeros.
  void (*size)(void *user, struct EsslcSizeQuery *query);
} EsslcTextureQueries;

// Where a lookup's level of detail comes from: rows with a float for each invocation, or null. If there is neither a
// level nor gradients, it comes from the differences within each quad of four invocations.
typedef struct EsslcDetail {
  // What to add to the level that the quads give.
  const float *bias;
  // The level itself.
  const float *level;
  // The derivatives of s, t and r, first in x and then in y.
  const float *gradients[2][3];
} EsslcDetail;

// `GL_NO_ERROR`.
#define ESSLC_OK 0

// `GL_INVALID_ENUM`.
#define ESSLC_INVALID_ENUM 1280

// `GL_INVALID_VALUE`. Also for a null pointer or a buffer that is too short.
#define ESSLC_INVALID_VALUE 1281

// `GL_INVALID_OPERATION`.
#define ESSLC_INVALID_OPERATION 1282

// Shading stopped because the shader used up its budget of instructions.
#define ESSLC_OVER_BUDGET 65536

// A fault in esslc itself.
#define ESSLC_INTERNAL_ERROR 65537

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The release of esslc, such as "0.1.0".
const char *esslc_version(void);

// `GL_ACTIVE_UNIFORM_BLOCKS`.
size_t esslc_program_block_count(const struct EsslcProgram *program);

// `glGetActiveUniformBlockName` and `glGetActiveUniformBlockiv`.
EsslcStatus esslc_program_block(const struct EsslcProgram *program, size_t index, struct EsslcBlock *block);

// `glGetUniformBlockIndex`. Gives `ESSLC_INVALID_INDEX` if there is none.
uint32_t esslc_program_block_index(const struct EsslcProgram *program, const char *name);

// `glGetUniformIndices`, for one name: its index in `ESSLC_UNIFORMS_AND_MEMBERS`, or `ESSLC_INVALID_INDEX`.
uint32_t esslc_program_uniform_index(const struct EsslcProgram *program, const char *name);

// `glGetActiveUniformsiv`: says where an entry of `ESSLC_UNIFORMS_AND_MEMBERS` lies.
EsslcStatus esslc_program_uniform_layout(const struct EsslcProgram *program,
                                         size_t index,
                                         struct EsslcUniformLayout *layout);

// How many colours the fragment shader gives, one for each draw buffer from the first. `first` gets the output register of the first.
size_t esslc_program_color_outputs(const struct EsslcProgram *program,
                                   size_t *first);

// Likewise the second colours for blending, of `GL_EXT_blend_func_extended`. Most programs have none.
size_t esslc_program_second_color_outputs(const struct EsslcProgram *program, size_t *first);

// `glGetFragDataLocation`.
int32_t esslc_program_frag_data_location(const struct EsslcProgram *program, const char *name);

// `glGetFragDataIndexEXT`.
int32_t esslc_program_frag_data_index(const struct EsslcProgram *program, const char *name);

// How many inputs the fragment shader reads by framebuffer fetch. If any, the fragments of one pixel must be shaded
// in order, each after the one before is stored.
size_t esslc_program_last_color_count(const struct EsslcProgram *program);

// Describes one of those inputs.
EsslcStatus esslc_program_last_color(const struct EsslcProgram *program,
                                     size_t index,
                                     struct EsslcLastColor *color);

// `glShaderSource` and `glCompileShader`. A string ends at its NUL if `lengths` is null or its length is
// negative. Gives null if there are errors.
struct EsslcShader *esslc_compile(uint32_t stage,
                                  size_t count,
                                  const char *const *strings,
                                  const int32_t *lengths,
                                  const struct EsslcOptions *options,
                                  struct EsslcLog **log);

// Reads and verifies IL text. Gives null if it is invalid.
struct EsslcShader *esslc_shader_from_text(const char *text, size_t length, struct EsslcLog **log);

// Copies a shader's IL text.
size_t esslc_shader_text(const struct EsslcShader *shader, char *buffer, size_t capacity);

// Frees a shader. Programs that were linked from it are unaffected.
void esslc_shader_free(struct EsslcShader *shader);

// Writes a stage as SPIR-V for Vulkan. Gives null, and the reason in the log, if it cannot.
struct EsslcExport *esslc_export_spirv(const struct EsslcProgram *program,
                                       uint32_t stage,
                                       const struct EsslcSpirvOptions *options,
                                       struct EsslcLog **log);

// Writes a stage as GLSL for a host's driver. Gives null, and the reason in the log, if the version lacks something.
struct EsslcExport *esslc_export_glsl(const struct EsslcProgram *program,
                                      uint32_t stage,
                                      const struct EsslcGlslOptions *options,
                                      struct EsslcLog **log);

// Writes a stage as ARB assembly, within the options' "limits.arb_" limits. Compile its shaders with "flat" on. Gives
// null, and the reason in the log, if ARB lacks something.
struct EsslcExport *esslc_export_arb(const struct EsslcProgram *program,
                                     uint32_t stage,
                                     const struct EsslcOptions *options,
                                     struct EsslcLog **log);

// Frees an export.
void esslc_export_free(struct EsslcExport *exported);

// The `count` words of SPIR-V; null for another kind of export. They last as long as the export.
const uint32_t *esslc_export_words(const struct EsslcExport *exported, size_t *count);

// The text of GLSL or ARB assembly; null for SPIR-V. It lasts as long as the export.
const char *esslc_export_text(const struct EsslcExport *exported);

// How many bindings an export has: one for each variable or member that it uses, and none for a built-in
// input or output but the last and second colours.
size_t esslc_export_binding_count(const struct EsslcExport *exported);

// Describes one binding.
EsslcStatus esslc_export_binding(const struct EsslcExport *exported, size_t index, struct EsslcSlot *slot);

// Copies all of the bindings, as a JSON array.
size_t esslc_export_bindings_json(const struct EsslcExport *exported, char *buffer, size_t capacity);

// Makes the default settings for SPIR-V.
struct EsslcSpirvOptions *esslc_spirv_options_new(void);

// Frees such settings.
void esslc_spirv_options_free(struct EsslcSpirvOptions *options);

// Sets one by name, such as "flip_y", "remap_depth" or "fragment.samplers.binding". For a switch, 0 is off.
EsslcStatus esslc_spirv_options_set(struct EsslcSpirvOptions *options, const char *name, uint32_t value);

// Reads one back.
EsslcStatus esslc_spirv_options_get(const struct EsslcSpirvOptions *options,
                                    const char *name,
                                    uint32_t *value);

// Makes the default settings for a host's GLSL.
struct EsslcGlslOptions *esslc_glsl_options_new(void);

// Frees such settings.
void esslc_glsl_options_free(struct EsslcGlslOptions *options);

// Sets one by name: "version", which is 330, 120, or 300 for GLSL ES; or "draw_buffers".
EsslcStatus esslc_glsl_options_set(struct EsslcGlslOptions *options, const char *name, uint32_t value);

// Reads one back.
EsslcStatus esslc_glsl_options_get(const struct EsslcGlslOptions *options, const char *name, uint32_t *value);

// As `esslc_compile`, with preludes, and with `#include` unless `resolve` is null. It is passed `user`.
// In an `EsslcDiagnostic` the shader is string 0, and the other files follow in the order that they were first read.
struct EsslcShader *esslc_compile_with_includes(uint32_t stage,
                                                const struct EsslcFile *shader,
                                                const struct EsslcFile *preludes,
                                                size_t prelude_count,
                                                EsslcResolver resolve,
                                                void *user,
                                                const struct EsslcOptions *options,
                                                struct EsslcLog **log);

// Makes the state of a new program object, for `esslc_link_with`.
struct EsslcLinkState *esslc_link_state_new(void);

// Frees such a state.
void esslc_link_state_free(struct EsslcLinkState *state);

// `glBindAttribLocation`. A name that starts with "gl_" is `ESSLC_INVALID_OPERATION`, here and for an output.
EsslcStatus esslc_link_state_bind_attribute(struct EsslcLinkState *state,
                                            uint32_t location,
                                            const char *name);

// `glBindFragDataLocationIndexedEXT`. The index is 0, or 1 for the second colour for blending.
EsslcStatus esslc_link_state_bind_output(struct EsslcLinkState *state,
                                         uint32_t location,
                                         uint32_t index,
                                         const char *name);

// `glTransformFeedbackVaryings`. Each name is a vertex output, an element such as "a[2]", or a member such as "s.x".
// The mode is `ESSLC_INTERLEAVED_ATTRIBS` or `ESSLC_SEPARATE_ATTRIBS`.
EsslcStatus esslc_link_state_set_feedback(struct EsslcLinkState *state,
                                          size_t count,
                                          const char *const *names,
                                          uint32_t mode);

// Copies the info log, which has a line such as "ERROR: 0:12: ..." for each error. Gives
// `GL_INFO_LOG_LENGTH`, so 0 for an empty log. Apps take any text for a failure: ask for warnings only
// for your own eyes.
size_t esslc_log_text(const struct EsslcLog *log, bool with_warnings, char *buffer, size_t capacity);

// How many errors and warnings a log has.
size_t esslc_log_count(const struct EsslcLog *log);

// Describes one error or warning.
EsslcStatus esslc_log_get(const struct EsslcLog *log, size_t index, struct EsslcDiagnostic *diagnostic);

// Frees a log.
void esslc_log_free(struct EsslcLog *log);

// Makes the options of an `ESSLC_PROFILE_`; null for any other number.
struct EsslcOptions *esslc_options_new(uint32_t profile);

// Frees options.
void esslc_options_free(struct EsslcOptions *options);

// Sets a switch or a limit by name, such as "optimize", "limits.varying_vectors",
// "extensions.frag_depth" or "leniency.float_suffix". For a switch, 0 is off.
EsslcStatus esslc_options_set(struct EsslcOptions *options, const char *name, uint32_t value);

// Reads a switch or a limit back, by the name that `esslc_options_set` takes. A switch is 0 or 1.
EsslcStatus esslc_options_get(const struct EsslcOptions *options, const char *name, uint32_t *value);

// Copies the name of the switch or limit with this index. Gives 0 past the last.
size_t esslc_options_name(size_t index, char *buffer, size_t capacity);

// Defines a macro before the source.
EsslcStatus esslc_options_define(struct EsslcOptions *options, const char *name, const char *value);

// `glGetShaderPrecisionFormat`. `kind` is one of `GL_LOW_FLOAT` to `GL_HIGH_INT`.
EsslcStatus esslc_options_precision_format(const struct EsslcOptions *options,
                                           uint32_t stage,
                                           uint32_t kind,
                                           int32_t *least_range,
                                           int32_t *greatest_range,
                                           int32_t *precision);

// Sets what `esslc_options_precision_format` reports. Zeros for a fragment shader's `GL_HIGH_FLOAT`
// take `highp` away from fragment shaders.
EsslcStatus esslc_options_set_precision_format(struct EsslcOptions *options,
                                               uint32_t stage,
                                               uint32_t kind,
                                               uint8_t least_range,
                                               uint8_t greatest_range,
                                               uint8_t precision);

// `glLinkProgram`. The bindings come oldest first. Gives null if there are errors. Pass null for a shader that
// is not attached or did not compile: the log then says so, in words that suit the guest.
struct EsslcProgram *esslc_link(const struct EsslcShader *vertex,
                                const struct EsslcShader *fragment,
                                const struct EsslcBinding *bindings,
                                size_t binding_count,
                                const struct EsslcOptions *options,
                                struct EsslcLog **log);

// As `esslc_link`, with all that GL lets an app say before a link. A null state says nothing.
struct EsslcProgram *esslc_link_with(const struct EsslcShader *vertex,
                                     const struct EsslcShader *fragment,
                                     const struct EsslcLinkState *state,
                                     const struct EsslcOptions *options,
                                     struct EsslcLog **log);

// Frees a program. Uniforms and executors that were made from it are unaffected.
void esslc_program_free(struct EsslcProgram *program);

// Copies a stage's linked IL text.
size_t esslc_program_text(const struct EsslcProgram *program, uint32_t stage, char *buffer, size_t capacity);

// Copies all of the reflection, as JSON.
size_t esslc_program_reflection(const struct EsslcProgram *program, char *buffer, size_t capacity);

// `glGetProgramBinaryOES`. Gives the binary's length, and copies it only if all of it fits.
size_t esslc_program_binary(const struct EsslcProgram *program, void *buffer, size_t capacity);

// `glProgramBinaryOES`. Gives null if the binary is damaged; or, unless `built_with` is null, if it was
// linked with other options or by another release.
struct EsslcProgram *esslc_program_from_binary(const void *binary,
                                               size_t length,
                                               const struct EsslcOptions *built_with,
                                               struct EsslcLog **log);

// The length of one of the lists, such as `ESSLC_ATTRIBUTES`.
size_t esslc_program_count(const struct EsslcProgram *program, uint32_t list);

// `glGetActiveAttrib`, `glGetActiveUniform` and `glGetTransformFeedbackVarying`: describes one entry of a list.
EsslcStatus esslc_program_variable(const struct EsslcProgram *program,
                                   uint32_t list,
                                   size_t index,
                                   struct EsslcVariable *variable);

// Says how an entry of `ESSLC_CAPTURED` goes to a buffer.
EsslcStatus esslc_program_capture(const struct EsslcProgram *program,
                                  size_t index,
                                  struct EsslcCapture *capture);

// `GL_TRANSFORM_FEEDBACK_BUFFER_MODE`: `ESSLC_INTERLEAVED_ATTRIBS` or `ESSLC_SEPARATE_ATTRIBS`.
uint32_t esslc_program_feedback_mode(const struct EsslcProgram *program);

// The version of GLSL ES that both stages were written in: 100 or 300.
uint32_t esslc_program_version(const struct EsslcProgram *program);

// Whether an `int` in a register is a 32-bit integer, as it always is in GLSL ES 3.00. If not, it is a float.
bool esslc_program_has_exact_ints(const struct EsslcProgram *program);

// `glGetAttribLocation`. A location is also the attribute's input register.
int32_t esslc_program_attrib_location(const struct EsslcProgram *program, const char *name);

// `glGetUniformLocation`.
int32_t esslc_program_uniform_location(const struct EsslcProgram *program, const char *name);

// The input or output register of a built-in variable, such as "gl_Position" or "gl_FragCoord"; -1 if
// the program does not use it.
int32_t esslc_program_built_in(const struct EsslcProgram *program, const char *name);

// For each of `count` varying registers, the components that the fragment code reads, x in bit 0.
// Interpolate the vertex shader's output n into the fragment shader's input n. Lasts as long as the program.
const uint8_t *esslc_program_varying_components(const struct EsslcProgram *program, size_t *count);

// Those of `esslc_program_varying_components` that are flat. Copy their bits from the primitive's last vertex.
const uint8_t *esslc_program_flat_components(const struct EsslcProgram *program,
                                             size_t *count);

// Those of `esslc_program_varying_components` that must be interpolated at a point within the primitive.
const uint8_t *esslc_program_centroid_components(const struct EsslcProgram *program, size_t *count);

// A stage's `count` constant registers, four floats each, of which some may be an integer's bits. They last as long as the program.
const float *esslc_program_constants(const struct EsslcProgram *program,
                                     uint32_t stage,
                                     size_t *count);

// Whichever of `ESSLC_DISCARDS`, `ESSLC_USES_DERIVATIVES`, `ESSLC_NEEDS_QUADS`,
// `ESSLC_VERTEX_TEXTURES` and `ESSLC_BROADCASTS_COLOR` hold. No flag says that the shader writes depth: it may if
// `esslc_program_built_in` finds "gl_FragDepth".
uint32_t esslc_program_flags(const struct EsslcProgram *program);

// The input rows that the shader reads, each as register * 4 + component, and through `count` how many. They last as
// long as the executor.
const size_t *esslc_executor_inputs_read(const struct EsslcExecutor *executor,
                                         size_t *count);

// Where the next batch's inputs go: four rows for each input register, one after another. Shading leaves them as they
// are. The pointer lasts until the next call that is given the executor, other than as const.
float *esslc_executor_input_rows(struct EsslcExecutor *executor);

// The row of the last batch's output register * 4 + component, or null if there is no such output. It lasts likewise.
const float *esslc_executor_output_row(const struct EsslcExecutor *executor,
                                       size_t output);

// Shades the batch in the input rows, of vertices or of fragments. `live` is two words with a bit for each invocation that
// is wanted, the first in bit 0 of the first word, and discarding clears bits. Each four fragments are a quad, as in
// `esslc_shade_quads`, and all four need inputs if any is live.
EsslcStatus esslc_shade_rows(struct EsslcExecutor *executor,
                             uint64_t *live,
                             const struct EsslcTextures *textures);

// GL's initial state.
struct EsslcSamplerState esslc_sampler_state_default(void);

// Makes units with nothing bound, where lookups read 0, 0, 0, 1.
struct EsslcTextureUnits *esslc_texture_units_new(void);

// Frees the units, and none of your memory.
void esslc_texture_units_free(struct EsslcTextureUnits *units);

// Unbinds every texture.
EsslcStatus esslc_texture_units_clear(struct EsslcTextureUnits *units);

// Binds a texture to a unit and one of the `ESSLC_TEXTURE_` targets, in place of any that is there. No texels are copied,
// so bind for each draw. `images` go level by level from the base, and within a cube's level +X, -X, +Y, -Y, +Z, -Z.
//
// An incomplete texture is bound, and reads 0, 0, 0, 1. Unless `reason` is null it gets why, as text cut to `capacity`,
// which is empty for a complete one. An image whose size is too large or whose bytes are too few is `ESSLC_INVALID_VALUE`.
EsslcStatus esslc_texture_units_bind(struct EsslcTextureUnits *units,
                                     uint32_t unit,
                                     uint32_t target,
                                     const struct EsslcSamplerState *state,
                                     const struct EsslcImage *images,
                                     size_t count,
                                     char *reason,
                                     size_t capacity);

// What to give a shading call, for it to read these units: lookups, `texelFetch` and `textureSize`, whatever
// `esslc_executor_set_texture_queries` was given. It lasts as long as the units, and sees later bindings.
// A `sample` of your own can also pass some of its lookups on to this one. In a copy of the lookup it may change
// `unit` and `texels`, but other coordinates, channels or targets are not heeded.
struct EsslcTextures esslc_texture_units_textures(const struct EsslcTextureUnits *units);

// For `glGenerateMipmap`: makes the level after `image`, in the same format, and describes it in `next`. Each texel is
// the mean of the box that it covers. With a null `buffer` it only describes, so that `next->length` is the room needed.
//
// It is `ESSLC_INVALID_OPERATION` after the last level, and for integers.
EsslcStatus esslc_image_next_level(const struct EsslcImage *image,
                                   uint32_t target,
                                   void *buffer,
                                   size_t capacity,
                                   struct EsslcImage *next);

// Prepares one stage of a program to run. Its uniforms start at zero unless they have initialisers, and its budget is
// the "limits.executed_instructions" of the options that the program was linked or loaded with.
struct EsslcExecutor *esslc_executor_new(const struct EsslcProgram *program,
                                         uint32_t stage);

// Frees an executor.
void esslc_executor_free(struct EsslcExecutor *executor);

// How many registers, of four floats each, one invocation takes.
size_t esslc_executor_input_registers(const struct EsslcExecutor *executor);

// How many registers, of four floats each, one invocation gives.
size_t esslc_executor_output_registers(const struct EsslcExecutor *executor);

// Starts a draw: copies the uniforms, which must be of the same program, and refills the budget.
EsslcStatus esslc_executor_set_uniforms(struct EsslcExecutor *executor, const struct EsslcUniforms *uniforms);

// Takes the bytes of one uniform block, which it keeps until they are set again. `index` is that of the block's
// `EsslcBlockPlacement` for the executor's stage; -1 does nothing. Bytes that are left out are zero.
EsslcStatus esslc_executor_set_block(struct EsslcExecutor *executor,
                                     int64_t index,
                                     const void *bytes,
                                     size_t length);

// Copies the callbacks that answer `texelFetch` and `textureSize`. A new executor has none.
EsslcStatus esslc_executor_set_texture_queries(struct EsslcExecutor *executor,
                                               const struct EsslcTextureQueries *queries);

// Sets the budget of executed instructions, past which shading stops with `ESSLC_OVER_BUDGET`.
EsslcStatus esslc_executor_set_budget(struct EsslcExecutor *executor, uint64_t instructions);

// Shades `count` vertices, whose registers follow one another in `inputs` and in `outputs`.
EsslcStatus esslc_shade_vertices(struct EsslcExecutor *executor,
                                 size_t count,
                                 const float *inputs,
                                 float *outputs,
                                 const struct EsslcTextures *textures);

// Shades `count` quads of fragments. A quad is four invocations in `inputs` and `outputs`: at (x, y),
// (x + 1, y), (x, y + 1) and (x + 1, y + 1). Bits 0 to 3 of its byte in `coverage` say which are covered,
// and discarding clears them. All four need inputs, for derivatives.
EsslcStatus esslc_shade_quads(struct EsslcExecutor *executor,
                              size_t count,
                              uint8_t *coverage,
                              const float *inputs,
                              float *outputs,
                              const struct EsslcTextures *textures);

// Within `sample`: whether the sampler is a `samplerExternalOES`. Its target is then `ESSLC_TEXTURE_2D`, and
// its texture is the one bound to the unit's `GL_TEXTURE_EXTERNAL_OES`.
bool esslc_lookup_is_external(const struct EsslcLookup *lookup);

// Within `sample`: `GL_FLOAT`, or `GL_INT` or `GL_UNSIGNED_INT` if the texels are integers. Copy those in as bits.
uint32_t esslc_lookup_texel_type(const struct EsslcLookup *lookup);

// Within `sample`: how many texels to add along axis 0, 1 or 2, at the level that is read and before wrapping.
int32_t esslc_lookup_offset(const struct EsslcLookup *lookup,
                            size_t axis);

// Within `sample`: for a shadow sampler, what each invocation compares the depths with, not clamped. The result goes
// in red. Null for any other sampler.
const float *esslc_lookup_reference(const struct EsslcLookup *lookup);

// Within `sample`: the level of detail of invocation `lane`, with any bias, for a texture whose base level
// has this size. At 0 or less, or NaN, the texture is magnified. `esslc_lookup_levels_of_detail` is many times quicker.
float esslc_lookup_level_of_detail(const struct EsslcLookup *lookup,
                                   size_t lane,
                                   uint32_t width,
                                   uint32_t height,
                                   uint32_t depth);

// Within `sample`: writes `esslc_lookup_level_of_detail` for each of the lookup's `lanes` to `levels`.
EsslcStatus esslc_lookup_levels_of_detail(const struct EsslcLookup *lookup,
                                          uint32_t width,
                                          uint32_t height,
                                          uint32_t depth,
                                          float *levels);

// Within `sample`: the lookup's bias, level or gradients.
struct EsslcDetail esslc_lookup_detail(const struct EsslcLookup *lookup);

// Makes the uniforms as they are after a link: zero unless they have initialisers, with a depth range of 0 to 1.
struct EsslcUniforms *esslc_uniforms_new(const struct EsslcProgram *program);

// Frees uniforms.
void esslc_uniforms_free(struct EsslcUniforms *uniforms);

// `glUniform1fv` to `glUniform4fv`, by the number of components.
EsslcStatus esslc_uniforms_set_floats(struct EsslcUniforms *uniforms,
                                      int32_t location,
                                      uint32_t components,
                                      int32_t count,
                                      const float *values);

// `glUniform1iv` to `glUniform4iv`, by the number of components.
EsslcStatus esslc_uniforms_set_ints(struct EsslcUniforms *uniforms,
                                    int32_t location,
                                    uint32_t components,
                                    int32_t count,
                                    const int32_t *values);

// `glUniform1uiv` to `glUniform4uiv`, by the number of components.
EsslcStatus esslc_uniforms_set_uints(struct EsslcUniforms *uniforms,
                                     int32_t location,
                                     uint32_t components,
                                     int32_t count,
                                     const uint32_t *values);

// Every `glUniformMatrix` call of OpenGL ES 3.0, square or not. It can transpose.
EsslcStatus esslc_uniforms_set_matrices_of_size(struct EsslcUniforms *uniforms,
                                                int32_t location,
                                                uint32_t columns,
                                                uint32_t rows,
                                                int32_t count,
                                                bool transpose,
                                                const float *values);

// `glUniformMatrix2fv` to `glUniformMatrix4fv` of OpenGL ES 2.0, by the number of columns.
EsslcStatus esslc_uniforms_set_matrices(struct EsslcUniforms *uniforms,
                                        int32_t location,
                                        uint32_t columns,
                                        int32_t count,
                                        bool transpose,
                                        const float *values);

// `glGetUniformfv`: writes the numbers of the one element at a location, at most 16.
EsslcStatus esslc_uniforms_get_floats(const struct EsslcUniforms *uniforms, int32_t location, float *values);

// `glGetUniformiv`: writes the numbers of the one element at a location, at most 16.
EsslcStatus esslc_uniforms_get_ints(const struct EsslcUniforms *uniforms, int32_t location, int32_t *values);

// `glGetUniformuiv`: writes the numbers of the one element at a location, at most 16.
EsslcStatus esslc_uniforms_get_uints(const struct EsslcUniforms *uniforms,
                                     int32_t location,
                                     uint32_t *values);

// `glUniformBlockBinding`. The binding point must be below the options' "limits.uniform_buffer_bindings".
EsslcStatus esslc_uniforms_set_block_binding(struct EsslcUniforms *uniforms,
                                             uint32_t block,
                                             uint32_t binding,
                                             const struct EsslcOptions *options);

// The binding point of each of the program's `count` blocks. They last until the uniforms next change.
const uint32_t *esslc_uniforms_block_bindings(const struct EsslcUniforms *uniforms, size_t *count);

// `glDepthRangef`, for `gl_DepthRange`.
EsslcStatus esslc_uniforms_set_depth_range(struct EsslcUniforms *uniforms, float near_depth, float far_depth);

// The check of `glValidateProgram` and of each draw call: samplers of two types must not share a unit.
EsslcStatus esslc_uniforms_validate(const struct EsslcUniforms *uniforms);

// A stage's `count` uniform registers, four floats each. They last until the uniforms next change.
const float *esslc_uniforms_registers(const struct EsslcUniforms *uniforms, uint32_t stage, size_t *count);

// The texture unit of each of a stage's `count` sampler slots. They last until the uniforms next change.
const uint32_t *esslc_uniforms_texture_units(const struct EsslcUniforms *uniforms,
                                             uint32_t stage,
                                             size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ESSLC_H */
