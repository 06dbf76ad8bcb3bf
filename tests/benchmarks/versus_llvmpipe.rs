//! Times our rasteriser beside Mesa's llvmpipe, on the same triangles, with four samples and one thread each. It needs
//! Debian's `libegl1` and `libgl1-mesa-dri`, and no display.

#![expect(unsafe_code, reason = "EGL and OpenGL are C libraries")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};

use glam::{UVec2, Vec3A};
use libloading::Library;

use super::boulders::*;
use crate::raster::Framebuffer;

type Handle = *mut c_void;

/// Calls a function of EGL or OpenGL. Each argument is written with its C type.
macro_rules! call {
    ($egl:expr, $name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let name = CString::new(stringify!($name)).unwrap();
        // SAFETY: each call has the signature that the specification gives, and its pointers are valid for as long as it reads them.
        unsafe {
            type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
            let find = $egl.get::<unsafe extern "C" fn(*const c_char) -> Option<Function>>(b"eglGetProcAddress").unwrap();
            find(name.as_ptr()).unwrap()($($value),*)
        }
    }};
}

/// Makes a context current, whose picture has this size, a depth buffer and four samples.
fn open_context(egl: &Library, size: UVec2) {
    const PLATFORM_SURFACELESS: u32 = 0x31dd;
    const OPENGL_API: u32 = 0x30a2;
    const END: i32 = 0x3038;
    /// A pixel buffer for OpenGL, with 8 bits of red, 24 of depth and 4 samples.
    const CONFIG: [i32; 11] = [0x3033, 1, 0x3040, 8, 0x3024, 8, 0x3025, 24, 0x3031, 4, END];
    const RENDERER: u32 = 0x1f01;
    let display = call!(egl, eglGetPlatformDisplay(PLATFORM_SURFACELESS => u32, null_mut() => Handle, null() => *const isize) -> Handle);
    call!(egl, eglInitialize(display => Handle, null_mut() => *mut i32, null_mut() => *mut i32) -> u32);
    call!(egl, eglBindAPI(OPENGL_API => u32) -> u32);
    let (mut config, mut count) = (null_mut(), 0);
    call!(egl, eglChooseConfig(display => Handle, CONFIG.as_ptr() => *const i32, &mut config => *mut Handle, 1 => i32, &mut count => *mut i32) -> u32);
    assert_eq!(count, 1, "EGL has no picture with four samples");
    let width_and_height = [0x3057, size.x as i32, 0x3056, size.y as i32, END];
    let surface = call!(egl, eglCreatePbufferSurface(display => Handle, config => Handle, width_and_height.as_ptr() => *const i32) -> Handle);
    let context = call!(egl, eglCreateContext(display => Handle, config => Handle, null_mut() => Handle, null() => *const i32) -> Handle);
    assert_eq!(
        call!(egl, eglMakeCurrent(display => Handle, surface => Handle, surface => Handle, context => Handle) -> u32),
        1
    );
    let renderer = call!(egl, glGetString(RENDERER => u32) -> *const c_char);
    // SAFETY: a current context has a renderer, whose name ends in a zero byte.
    assert!(unsafe { CStr::from_ptr(renderer) }.to_bytes().starts_with(b"llvmpipe"));
}

/// Uploads the shaders and the triangles, and returns the number of corners.
fn load(egl: &Library, boulders: &Boulders) -> i32 {
    const VERTEX_SHADER: u32 = 0x8b31;
    const FRAGMENT_SHADER: u32 = 0x8b30;
    const ARRAY_BUFFER: u32 = 0x8892;
    const STATIC_DRAW: u32 = 0x88e4;
    const FLOAT: u32 = 0x1406;
    const DEPTH_TEST: u32 = 0xb71;
    const CULL_FACE: u32 = 0xb44;
    let vec3 = |vector: Vec3A| format!("vec3({:?}, {:?}, {:?})", vector.x, vector.y, vector.z);
    let ([sun, rock, haze], tan) =
        ([SUN_DIRECTION, ROCK_COLOR, HAZE_COLOR].map(vec3), boulders.tan_half_fov);
    let vertex = format!(
        "#version 330
        layout(location = 0) in vec3 corner; layout(location = 1) in vec3 face_normal;
        centroid out vec3 point; flat out vec3 normal;
        void main() {{
            point = corner; normal = face_normal;
            gl_Position = vec4(corner.xy / vec2({:?}, {:?}), -corner.z - 1.0, -corner.z);
        }}",
        tan.x, tan.y
    );
    let fragment = format!(
        "#version 330
        centroid in vec3 point; flat in vec3 normal; out vec4 color;
        void main() {{
            float range = length(point);
            float specular = max(dot(normal, normalize({sun} - point / range)), 0.0);
            specular *= specular; specular *= specular; specular *= specular;
            vec3 light = {rock} * (max(dot(normal, {sun}), 0.0) + {AMBIENT:?}) + specular * {SPECULAR_STRENGTH:?};
            color = vec4(mix(light, {haze}, range / (range + {HALF_HAZE_DISTANCE_M:?})), 1.0);
        }}"
    );
    let program = call!(egl, glCreateProgram() -> u32);
    for (kind, source) in [(VERTEX_SHADER, vertex), (FRAGMENT_SHADER, fragment)] {
        let (shader, source) =
            (call!(egl, glCreateShader(kind => u32) -> u32), CString::new(source).unwrap());
        call!(egl, glShaderSource(shader => u32, 1 => i32, &source.as_ptr() => *const *const c_char, null() => *const i32));
        call!(egl, glCompileShader(shader => u32));
        call!(egl, glAttachShader(program => u32, shader => u32));
    }
    call!(egl, glLinkProgram(program => u32));
    call!(egl, glUseProgram(program => u32));

    let corners = Vec::from_iter(boulders.corners().into_iter().map(<[Vec3A; 2]>::from));
    let (bytes, stride) = (size_of_val(&corners[..]) as isize, size_of::<[Vec3A; 2]>() as i32);
    call!(egl, glBindBuffer(ARRAY_BUFFER => u32, 1 => u32));
    call!(egl, glBufferData(ARRAY_BUFFER => u32, bytes => isize, corners.as_ptr() => *const [Vec3A; 2], STATIC_DRAW => u32));
    for index in 0..2 {
        let offset = index as usize * size_of::<Vec3A>();
        call!(egl, glVertexAttribPointer(index => u32, 3 => i32, FLOAT => u32, 0 => u8, stride => i32, offset => usize));
        call!(egl, glEnableVertexAttribArray(index => u32));
    }
    for feature in [DEPTH_TEST, CULL_FACE] {
        call!(egl, glEnable(feature => u32));
    }
    call!(egl, glClearColor(HAZE_COLOR.x => f32, HAZE_COLOR.y => f32, HAZE_COLOR.z => f32, 1.0 => f32));
    corners.len() as i32
}

#[test]
#[ignore = "a measurement"]
fn speed_of_filling_beside_llvmpipe() {
    const COLOR_AND_DEPTH: u32 = 0x4100;
    const TRIANGLES: u32 = 4;
    const RGBA: u32 = 0x1908;
    const BYTES: u32 = 0x1401;
    assert_eq!(std::env::var("LP_NUM_THREADS").as_deref(), Ok("0"), "set LP_NUM_THREADS=0");
    // SAFETY: loading EGL runs nothing of ours.
    let egl = unsafe { Library::new("libEGL.so.1") }.unwrap();
    for size in SIZES {
        let boulders = Boulders::new(size);
        open_context(&egl, size);
        let (corners, mut pixels) =
            (load(&egl, &boulders), vec![[0_u8; 4]; size.element_product() as usize]);
        let [width, height] = size.as_ivec2().to_array();
        let theirs = fastest_ms(|| {
            call!(egl, glClear(COLOR_AND_DEPTH => u32));
            call!(egl, glDrawArrays(TRIANGLES => u32, 0 => i32, corners => i32));
            call!(egl, glReadPixels(0 => i32, 0 => i32, width => i32, height => i32, RGBA => u32, BYTES => u32, pixels.as_mut_ptr() => *mut [u8; 4]));
        });
        let mut frame = Framebuffer::default();
        boulders.draw_with_ours(size, &mut frame);
        // OpenGL's rows go upward.
        let reds =
            pixels.chunks(width as usize).rev().flatten().map(|pixel| f32::from(pixel[0]) / 255.0);
        let errors = reds.zip(frame.pixels()).map(|(red, ours)| (red - ours.light.x).abs());
        let error = errors.sum::<f32>() / pixels.len() as f32;
        assert!(error < 0.025, "the pictures differ by {error}");
        println!("{size} ms: ours {:.3}; llvmpipe {theirs:.3}", boulders.time_ours(size));
    }
    // Mesa's handlers run when the process ends.
    std::mem::forget(egl);
}
