fn main() {
    println!("cargo::rerun-if-changed=src/printf.c");
    cc::Build::new().file("src/printf.c").compile("rig_printf");
}
