//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// DISTANCE unpacks distance DI+i from the 8 bytes in BX, and advances the bit
// position pos.
#define DISTANCE(pos, i) \
	MOVL    pos, AX;                             \
	ANDL    $7, AX;                              \
	SHLXQ   AX, BX, BX;                          \
	MOVBLZX i(R10)(DI*1), CX;                    \
	MOVBLZX distanceCode_width(R9)(CX*8), AX;    \
	ADDQ    AX, pos;                             \
	NOTL    AX;                                  \
	SHRQ    $1, BX;                              \
	SHRXQ   AX, BX, BX;                          \
	MOVBLZX distanceCode_step(R9)(CX*8), AX;     \
	IMULQ   AX, BX;                              \
	MOVL    distanceCode_base(R9)(CX*8), AX;     \
	ADDQ    AX, BX;                              \
	ORQ     BX, R15;                             \
	MOVL    BX, (4*i)(R11)(DI*4)

// func distancesAsm(s *distanceStream)
TEXT ·distancesAsm(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), AX
	MOVQ distanceStream_src(AX), SI
	MOVQ (distanceStream_src+8)(AX), R8
	SUBQ $8, R8                           // the offset of the last window
	MOVQ distanceStream_table(AX), R9
	MOVQ distanceStream_codes(AX), R10
	MOVQ distanceStream_dst(AX), R11
	MOVQ (distanceStream_codes+8)(AX), R12
	DECQ R12                              // the index of the last code
	MOVQ distanceStream_done(AX), DI
	MOVQ distanceStream_forward(AX), R13
	MOVQ distanceStream_backward(AX), R14
	MOVQ distanceStream_union(AX), R15

pair:
	CMPQ DI, R12
	JGE  done
	MOVQ R13, BX
	SHRQ $3, BX
	CMPQ BX, R8
	JGT  done
	MOVQ R14, AX
	SHRQ $3, AX
	MOVQ R8, DX
	SUBQ AX, DX
	JLT  done

	MOVQ   (SI)(BX*1), BX
	BSWAPQ BX
	DISTANCE(R13, 0)
	MOVQ   (SI)(DX*1), BX
	DISTANCE(R14, 1)
	ADDQ   $2, DI
	JMP    pair

done:
	MOVQ s+0(FP), AX
	MOVQ DI, distanceStream_done(AX)
	MOVQ R13, distanceStream_forward(AX)
	MOVQ R14, distanceStream_backward(AX)
	MOVQ R15, distanceStream_union(AX)
	RET
