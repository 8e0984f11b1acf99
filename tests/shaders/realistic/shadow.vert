// Projects each vertex for the camera and for a light's shadow map.
uniform mat4 viewProjection;
uniform mat4 lightProjection;
uniform vec3 toLight;

attribute vec4 position;
attribute vec3 normal;

varying vec4 lightSpace;
varying float diffuse;

void main() {
    gl_Position = viewProjection * position;
    lightSpace = lightProjection * position;
    diffuse = max(dot(normal, toLight), 0.0);
}
