#version 330 core
// Edges are smoothed from the distance to the outline, which costs far less than multisampling.
in vec2 local;
flat in float half_length;
flat in vec4 shape_form;
flat in vec4 shape_colour;
flat in float shape_gloss;
out vec4 pixel;

void main() {
    float taper = (shape_form.y - shape_form.x) / max(2.0 * half_length, 1e-4);
    float half_width = 0.5 * (shape_form.x + shape_form.y) + taper * clamp(local.x, -half_length, half_length);
    vec2 beyond = vec2(abs(local.x) - half_length, (abs(local.y) - half_width) * inversesqrt(1.0 + taper * taper));
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape_form.z;
    float coverage = clamp(0.5 - outside / shape_form.w, 0.0, 1.0);
    if (shape_form.w > 2.0) coverage *= coverage; // a wide edge is a glow or a shadow

    float across = local.y / max(half_width + shape_form.z, 1.0);
    vec3 lit = shape_colour.rgb * (1.0 + shape_gloss * (across - 0.6 * across * across));
    pixel = vec4(lit, shape_colour.a * coverage);
}
