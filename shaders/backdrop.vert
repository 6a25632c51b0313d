#version 330 core
// One triangle that covers the viewport.
out vec2 place; // -1 to 1 across the viewport

void main() {
    place = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(place, 0.0, 1.0);
}
