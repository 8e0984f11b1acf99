// Compiles, links, sets uniforms, shades, and exports for a GPU, from C. `make run` builds and runs it.
#include <esslc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                       \
    do {                                                                         \
        if (!(condition)) {                                                      \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                             \
        }                                                                        \
    } while (0)

static const char VERTEX[] =
    "attribute vec2 position;\n"
    "uniform mat2 turn;\n"
    "varying vec2 uv;\n"
    "void main() {\n"
    "    uv = position * 0.5 + 0.5;\n"
    "    gl_Position = vec4(turn * position, 0.0, 1.0);\n"
    "}\n";

static const char FRAGMENT[] =
    "precision mediump float;\n"
    "uniform sampler2D image;\n"
    "uniform vec4 tint;\n"
    "varying vec2 uv;\n"
    "void main() {\n"
    "    if (uv.x + uv.y > LIMIT) discard;\n"
    "    gl_FragColor = texture2D(image, uv) * tint;\n"
    "}\n";

typedef float Register[4];

// Prints a log as glGetShaderInfoLog would give it, and frees it.
static void print_log(EsslcLog *log) {
    char text[1024];
    if (esslc_log_text(log, false, text, sizeof text) > 0) fputs(text, stdout);
    esslc_log_free(log);
}

static EsslcShader *compile(uint32_t stage, const char *source, const EsslcOptions *options) {
    EsslcLog *log;
    EsslcShader *shader = esslc_compile(stage, 1, &source, NULL, options, &log);
    print_log(log);
    return shader;
}

static EsslcProgram *build(const EsslcOptions *options) {
    EsslcShader *vertex = compile(ESSLC_VERTEX, VERTEX, options);
    EsslcShader *fragment = compile(ESSLC_FRAGMENT, FRAGMENT, options);
    const EsslcBinding bindings[] = {{"position", 1}};
    EsslcLog *log;
    EsslcProgram *program = esslc_link(vertex, fragment, bindings, 1, options, &log);
    print_log(log);
    esslc_shader_free(vertex);
    esslc_shader_free(fragment);
    return program;
}

// Takes a program through its binary, as a shader cache would.
static EsslcProgram *reload(EsslcProgram *program, const EsslcOptions *options) {
    size_t length = esslc_program_binary(program, NULL, 0);
    char *binary = malloc(length);
    REQUIRE(binary && esslc_program_binary(program, binary, length) == length);
    esslc_program_free(program);
    program = esslc_program_from_binary(binary, length, options, NULL);

    binary[length / 2] ^= 1;
    REQUIRE(esslc_program_from_binary(binary, length, options, NULL) == NULL);
    free(binary);
    return program;
}

static void describe(const EsslcProgram *program) {
    for (size_t index = 0; index < esslc_program_count(program, ESSLC_UNIFORMS); index++) {
        EsslcVariable uniform;
        REQUIRE(esslc_program_variable(program, ESSLC_UNIFORMS, index, &uniform) == ESSLC_OK);
        printf("uniform %s: type 0x%X, location %d\n", uniform.name, uniform.gl_type, uniform.location);
    }
    size_t capacity = esslc_program_text(program, ESSLC_FRAGMENT, NULL, 0);
    char *text = malloc(capacity);
    REQUIRE(text && esslc_program_text(program, ESSLC_FRAGMENT, text, capacity) == capacity);
    fputs(text, stdout);
    free(text);
}

// A 4x4 texture whose red and green are its coordinates, and whose blue is the level of detail.
static void sample(void *user, const EsslcLookup *lookup) {
    *(uint32_t *)user = lookup->unit;
    for (size_t i = 0; i < lookup->lanes; i++) {
        lookup->texels[0][i] = lookup->coordinates[0][i];
        lookup->texels[1][i] = lookup->coordinates[1][i];
        lookup->texels[2][i] = esslc_lookup_level_of_detail(lookup, i, 4, 4, 1);
        lookup->texels[3][i] = 1;
    }
}

static EsslcUniforms *make_uniforms(const EsslcProgram *program) {
    EsslcUniforms *uniforms = esslc_uniforms_new(program);
    const float quarter_turn[] = {0, 1, -1, 0}, tint[] = {0.5f, 0.25f, 1, 1};
    const int32_t unit = 3;
    int32_t turn_at = esslc_program_uniform_location(program, "turn");
    int32_t tint_at = esslc_program_uniform_location(program, "tint");
    int32_t image_at = esslc_program_uniform_location(program, "image");
    REQUIRE(esslc_uniforms_set_matrices(uniforms, turn_at, 2, 1, false, quarter_turn) == ESSLC_OK);
    REQUIRE(esslc_uniforms_set_floats(uniforms, tint_at, 4, 1, tint) == ESSLC_OK);
    REQUIRE(esslc_uniforms_set_ints(uniforms, image_at, 1, 1, &unit) == ESSLC_OK);
    REQUIRE(esslc_uniforms_set_floats(uniforms, tint_at, 3, 1, tint) == ESSLC_INVALID_OPERATION);
    REQUIRE(esslc_uniforms_validate(uniforms) == ESSLC_OK);
    return uniforms;
}

// Shades a square's corners, then one quad of fragments that has a corner's varyings at each.
static void draw(const EsslcProgram *program, const EsslcUniforms *uniforms) {
    EsslcExecutor *vertex = esslc_executor_new(program, ESSLC_VERTEX);
    EsslcExecutor *fragment = esslc_executor_new(program, ESSLC_FRAGMENT);
    REQUIRE(esslc_executor_set_uniforms(vertex, uniforms) == ESSLC_OK);
    REQUIRE(esslc_executor_set_uniforms(fragment, uniforms) == ESSLC_OK);
    size_t attributes = esslc_executor_input_registers(vertex), results = esslc_executor_output_registers(vertex);
    size_t inputs = esslc_executor_input_registers(fragment), outputs = esslc_executor_output_registers(fragment);
    Register *vertices = calloc(4 * (attributes + results + inputs + outputs), sizeof(Register));
    REQUIRE(vertices);
    Register *shaded = vertices + 4 * attributes, *quad = shaded + 4 * results, *colors = quad + 4 * inputs;

    int32_t location = esslc_program_attrib_location(program, "position");
    for (size_t corner = 0; corner < 4; corner++) {
        vertices[corner * attributes + location][0] = corner & 1 ? 1 : -1;
        vertices[corner * attributes + location][1] = corner & 2 ? 1 : -1;
    }
    REQUIRE(esslc_shade_vertices(vertex, 4, *vertices, *shaded, NULL) == ESSLC_OK);
    const float *position = shaded[esslc_program_built_in(program, "gl_Position")];
    REQUIRE(location == 1 && position[0] == 1 && position[1] == -1 && position[3] == 1);

    size_t varyings, first_color;
    esslc_program_varying_components(program, &varyings);
    for (size_t corner = 0; corner < 4; corner++) {
        memcpy(quad + corner * inputs, shaded + corner * results, varyings * sizeof(Register));
    }
    uint32_t unit_seen = 0;
    const EsslcTextures textures = {sample, &unit_seen};
    uint8_t coverage = 0xF;
    REQUIRE(esslc_shade_quads(fragment, 1, &coverage, *quad, *colors, &textures) == ESSLC_OK);
    REQUIRE(esslc_program_color_outputs(program, &first_color) == 1);
    const float *color = colors[outputs + first_color];
    printf("coverage 0x%X; second fragment %g %g %g %g\n", coverage, color[0], color[1], color[2], color[3]);
    REQUIRE(coverage == 0x7 && unit_seen == 3);
    REQUIRE(color[0] == 0.5f && color[1] == 0 && color[2] > 1.99f && color[2] < 2.01f && color[3] == 1);

    free(vertices);
    esslc_executor_free(vertex);
    esslc_executor_free(fragment);
}

// Gets the fragment shader as a Vulkan host would, with its samplers moved to suit the pipeline's layout.
static void export_spirv(const EsslcProgram *program) {
    EsslcSpirvOptions *options = esslc_spirv_options_new();
    REQUIRE(esslc_spirv_options_set(options, "fragment.samplers.binding", 4) == ESSLC_OK);
    REQUIRE(esslc_spirv_options_set(options, "flip_y", 1) == ESSLC_OK);
    EsslcLog *log;
    EsslcExport *spirv = esslc_export_spirv(program, ESSLC_FRAGMENT, options, &log);
    print_log(log);

    // These go in a VkShaderModuleCreateInfo.
    size_t count;
    const uint32_t *words = esslc_export_words(spirv, &count);
    REQUIRE(count > 5 && words[0] == 0x07230203);
    printf("SPIR-V: %zu words\n", count);

    uint32_t set;
    REQUIRE(esslc_spirv_options_get(options, "fragment.samplers.set", &set) == ESSLC_OK);
    for (size_t index = 0; index < esslc_export_binding_count(spirv); index++) {
        EsslcSlot slot;
        REQUIRE(esslc_export_binding(spirv, index, &slot) == ESSLC_OK);
        if (slot.role == ESSLC_ROLE_SAMPLER) printf("%s: set %u, binding %u\n", slot.name, set, 4 + slot.slot);
        if (slot.role == ESSLC_ROLE_UNIFORM) printf("%s: byte %u\n", slot.name, 16 * slot.slot + 4 * slot.component);
    }
    esslc_export_free(spirv);
    esslc_spirv_options_free(options);
}

// Gets both shaders as a host on desktop OpenGL would, for glShaderSource.
static void export_glsl(const EsslcProgram *program) {
    const uint32_t stages[] = {ESSLC_VERTEX, ESSLC_FRAGMENT};
    for (size_t index = 0; index < 2; index++) {
        EsslcLog *log;
        EsslcExport *glsl = esslc_export_glsl(program, stages[index], NULL, &log);
        print_log(log);
        REQUIRE(glsl && strncmp(esslc_export_text(glsl), "#version 330", 12) == 0);
        fputs(esslc_export_text(glsl), stdout);
        esslc_export_free(glsl);
    }
}

int main(void) {
    printf("esslc %s\n", esslc_version());
    EsslcOptions *options = esslc_options_new(ESSLC_PROFILE_ES);
    REQUIRE(esslc_options_set(options, "limits.varying_vectors", 8) == ESSLC_OK);
    uint32_t attributes;
    REQUIRE(esslc_options_get(options, "limits.vertex_attribs", &attributes) == ESSLC_OK);
    printf("GL_MAX_VERTEX_ATTRIBS is %u\n", attributes);

    puts("Without its macro, the fragment shader is refused:");
    REQUIRE(compile(ESSLC_FRAGMENT, FRAGMENT, options) == NULL);
    REQUIRE(esslc_options_define(options, "LIMIT", "1.5") == ESSLC_OK);

    EsslcProgram *program = build(options);
    REQUIRE(program);
    program = reload(program, options);
    REQUIRE(program && (esslc_program_flags(program) & ESSLC_DISCARDS));
    describe(program);

    EsslcUniforms *uniforms = make_uniforms(program);
    draw(program, uniforms);
    export_spirv(program);
    export_glsl(program);

    esslc_uniforms_free(uniforms);
    esslc_program_free(program);
    esslc_options_free(options);
    return 0;
}
