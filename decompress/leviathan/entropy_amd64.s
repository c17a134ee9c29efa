//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both loops keep the start of their input in SI, the offset of its last 8
// bytes in R8, their table in R9 and the next output byte's address in DI.

// FORWARD loads the window at bit position pos, or leaves if it is not wholly
// inside the input. It overwrites AX.
#define FORWARD(pos, window) \
	MOVQ  pos, AX;    \
	SHRQ  $3, AX;     \
	CMPQ  AX, R8;     \
	JGT   done;       \
	MOVL  pos, window; \
	ANDL  $7, window; \
	SHRXQ window, (SI)(AX*1), window

// BACKWARD is FORWARD for a position from the end of the input.
#define BACKWARD(pos, window) \
	MOVQ   pos, AX;            \
	SHRQ   $3, AX;             \
	MOVQ   R8, window;         \
	SUBQ   AX, window;         \
	JLT    done;               \
	MOVQ   (SI)(window*1), AX; \
	BSWAPQ AX;                 \
	MOVL   pos, window;        \
	ANDL   $7, window;         \
	SHRXQ  window, AX, window

// SYMBOL decodes output byte i. R13 holds maxCodeLength.
#define SYMBOL(window, i) \
	BZHIL   R13, window, AX;    \
	MOVWLZX (R9)(AX*2), AX;     \
	SHRXQ   AX, window, window; \
	MOVB    AH, (i)(DI)

#define SYMBOLS(i) \
	SYMBOL(BX, i);   \
	SYMBOL(CX, i+1); \
	SYMBOL(DX, i+2)

// func huffmanAsm(group *huffmanGroup, t *huffmanTable)
TEXT ·huffmanAsm(SB), NOSPLIT, $0-16
	MOVQ group+0(FP), AX
	MOVQ t+8(FP), R9
	MOVQ huffmanGroup_src(AX), SI
	MOVQ (huffmanGroup_src+8)(AX), R8
	SUBQ $8, R8
	MOVQ huffmanGroup_dst(AX), DI
	MOVQ (huffmanGroup_dst+8)(AX), R14 // bytes left
	ADDQ huffmanGroup_done(AX), DI
	SUBQ huffmanGroup_done(AX), R14
	MOVQ huffmanGroup_a(AX), R10
	MOVQ huffmanGroup_b(AX), R11
	MOVQ huffmanGroup_c(AX), R12
	MOVL $const_maxCodeLength, R13
	MOVQ $(1<<63), R15                 // the marker bit

round:
	SUBQ $const_huffmanRound, R14
	JLT  done
	FORWARD(R10, BX)
	BACKWARD(R11, CX)
	FORWARD(R12, DX)
	ORQ  R15, BX
	ORQ  R15, CX
	ORQ  R15, DX

	SYMBOLS(0)
	SYMBOLS(3)
	SYMBOLS(6)
	SYMBOLS(9)
	SYMBOLS(12)

	LZCNTQ BX, BX
	LZCNTQ CX, CX
	LZCNTQ DX, DX
	ADDQ   BX, R10
	ADDQ   CX, R11
	ADDQ   DX, R12
	ADDQ   $const_huffmanRound, DI
	JMP    round

done:
	MOVQ group+0(FP), AX
	SUBQ huffmanGroup_dst(AX), DI
	MOVQ DI, huffmanGroup_done(AX)
	MOVQ R10, huffmanGroup_a(AX)
	MOVQ R11, huffmanGroup_b(AX)
	MOVQ R12, huffmanGroup_c(AX)
	RET

// STEP decodes output byte i from state. A table leads only to states that it
// has, so state needs no mask.
#define STEP(state, window, i) \
	MOVL  (R9)(state*4), AX;  \
	BZHIL AX, window, state;  \
	SHRXQ AX, window, window; \
	MOVB  AH, (i)(DI);        \
	SHRL  $16, AX;            \
	ADDL  AX, state

// STEPS advances every state from one window, and adds the bits used to pos.
#define STEPS(window, pos, i) \
	BTSQ   $63, window;     \
	STEP(R10, window, i);   \
	STEP(R11, window, i+1); \
	STEP(R12, window, i+2); \
	STEP(R13, window, i+3); \
	STEP(R14, window, i+4); \
	LZCNTQ window, window;  \
	ADDQ   window, pos

// func tansAsm(s *tansStream, t *tansTable)
TEXT ·tansAsm(SB), NOSPLIT, $8-16
	MOVQ s+0(FP), AX
	MOVQ t+8(FP), R9
	MOVQ tansStream_src(AX), SI
	MOVQ (tansStream_src+8)(AX), R8
	SUBQ $8, R8
	MOVQ tansStream_dst(AX), DI
	MOVQ (tansStream_dst+8)(AX), BX
	ADDQ tansStream_done(AX), DI
	SUBQ tansStream_done(AX), BX
	MOVQ BX, left-8(SP)
	MOVQ tansStream_forward(AX), DX
	MOVQ tansStream_backward(AX), R15
	MOVL (tansStream_states+0)(AX), R10
	MOVL (tansStream_states+4)(AX), R11
	MOVL (tansStream_states+8)(AX), R12
	MOVL (tansStream_states+12)(AX), R13
	MOVL (tansStream_states+16)(AX), R14

round:
	SUBQ $const_tansRound, left-8(SP)
	JLT  done
	FORWARD(DX, BX)
	BACKWARD(R15, CX)
	STEPS(BX, DX, 0)
	STEPS(CX, R15, 5)
	ADDQ $const_tansRound, DI
	JMP  round

done:
	MOVQ s+0(FP), AX
	SUBQ tansStream_dst(AX), DI
	MOVQ DI, tansStream_done(AX)
	MOVQ DX, tansStream_forward(AX)
	MOVQ R15, tansStream_backward(AX)
	MOVL R10, (tansStream_states+0)(AX)
	MOVL R11, (tansStream_states+4)(AX)
	MOVL R12, (tansStream_states+8)(AX)
	MOVL R13, (tansStream_states+12)(AX)
	MOVL R14, (tansStream_states+16)(AX)
	RET
