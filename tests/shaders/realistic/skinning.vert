// Matrix-palette skinning: four bones a vertex, each stored as three rows.
const int BONES = 24;

uniform vec4 boneRows[BONES * 3];
uniform mat4 viewProjection;

attribute vec3 position;
attribute vec3 normal;
attribute vec2 texCoord;
attribute vec4 boneIndices;
attribute vec4 boneWeights;

varying vec3 worldNormal;
varying vec2 uv;

void main() {
    vec4 rows[3];
    for (int row = 0; row < 3; row++) rows[row] = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        int first = int(boneIndices[i]) * 3;
        for (int row = 0; row < 3; row++) rows[row] += boneRows[first + row] * boneWeights[i];
    }
    vec4 p = vec4(position, 1.0);
    gl_Position = viewProjection * vec4(dot(rows[0], p), dot(rows[1], p), dot(rows[2], p), 1.0);
    worldNormal = vec3(dot(rows[0].xyz, normal), dot(rows[1].xyz, normal), dot(rows[2].xyz, normal));
    uv = texCoord;
}
