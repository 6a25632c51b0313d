#version 330 core
// Every shape is a tapered bar between two points, grown by a rounding radius: that gives discs,
// rods, boxes and arrowheads. One instance draws one shape. Lengths are pixels from the view's centre.
uniform vec2 half_view;

in vec4 ends;   // start.xy, end.xy
in vec4 form;   // half width at the start and at the end, rounding, width of the soft edge
in vec4 colour;
in float gloss;

out vec2 local; // along the bar from its middle, and across it
flat out float half_length;
flat out vec4 shape_form;
flat out vec4 shape_colour;
flat out float shape_gloss;

void main() {
    vec2 span = ends.zw - ends.xy;
    half_length = 0.5 * length(span);
    vec2 along = half_length > 1e-4 ? normalize(span) : vec2(1.0, 0.0);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    local = corner * (vec2(half_length, max(form.x, form.y)) + form.z + form.w);
    vec2 position = 0.5 * (ends.xy + ends.zw) + along * local.x + vec2(-along.y, along.x) * local.y;
    gl_Position = vec4(position / half_view, 0.0, 1.0);
    shape_form = form;
    shape_colour = colour;
    shape_gloss = gloss;
}
