//go:build !purego

package leviathan

// haveAssembly reports whether this machine can run the assembly loops, which
// need AVX2, BMI2 and LZCNT.
var haveAssembly = func() bool {
	const (
		osxsave, avx = 1 << 27, 1 << 28 // leaf 1, ECX
		avx2, bmi2   = 1 << 5, 1 << 8   // leaf 7, EBX
		lzcnt        = 1 << 5           // leaf 0x80000001, ECX
		xmmYMM       = 0b110            // XCR0: the system saves both register sets
	)
	if maxLeaf, _, _ := cpuid(0); maxLeaf < 7 {
		return false
	}
	_, _, basic := cpuid(1)
	_, structured, _ := cpuid(7)
	_, _, extended := cpuid(0x80000001)
	return basic&osxsave != 0 && basic&avx != 0 && xcr0()&xmmYMM == xmmYMM &&
		structured&avx2 != 0 && structured&bmi2 != 0 && extended&lzcnt != 0
}()

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

func xcr0() uint32
