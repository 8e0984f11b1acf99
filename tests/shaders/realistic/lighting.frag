// Blinn-Phong under three point lights, with a normal map and fog.
precision mediump float;

#define LIGHTS 3

struct Light {
    vec3 position;
    vec3 color;
    float falloff;
};

struct Material {
    vec3 ambient;
    vec3 specular;
    float shininess;
};

uniform Light lights[LIGHTS];
uniform Material material;
uniform sampler2D albedoMap;
uniform sampler2D normalMap;
uniform vec4 fog;

varying vec3 viewPosition;
varying mat3 frame;
varying vec2 uv;

vec3 shade(Light light, vec3 albedo, vec3 n, vec3 toEye) {
    vec3 offset = light.position - viewPosition;
    vec3 toLight = normalize(offset);
    float diffuse = max(dot(n, toLight), 0.0);
    float highlight = pow(max(dot(n, normalize(toLight + toEye)), 0.0), material.shininess);
    float attenuation = 1.0 / (1.0 + light.falloff * dot(offset, offset));
    return (albedo * diffuse + material.specular * highlight) * light.color * attenuation;
}

void main() {
    vec4 albedo = texture2D(albedoMap, uv);
    vec3 n = normalize(frame * (texture2D(normalMap, uv).xyz * 2.0 - 1.0));
    vec3 toEye = normalize(-viewPosition);
    vec3 color = material.ambient * albedo.rgb;
    for (int i = 0; i < LIGHTS; i++) color += shade(lights[i], albedo.rgb, n, toEye);
    float clear = clamp(exp(-fog.a * length(viewPosition)), 0.0, 1.0);
    gl_FragColor = vec4(mix(fog.rgb, color, clear), albedo.a);
}
