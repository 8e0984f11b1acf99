#version 300 es
// Instanced meshes, whose transforms are in a block.
struct Instance { mat4x3 model; vec3 tint; uint material; };
layout(std140) uniform Camera { mat4 view_projection; vec3 eye; };
layout(std140) uniform Instances { Instance instances[128]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;

out vec3 world_normal;
out vec2 uv;
flat out vec3 tint;
flat out uint material;

void main() {
    Instance instance = instances[gl_InstanceID];
    world_normal = normalize(mat3(instance.model) * normal);
    uv = texcoord;
    tint = instance.tint;
    material = instance.material;
    gl_Position = view_projection * vec4(instance.model * vec4(position, 1.0), 1.0);
}
