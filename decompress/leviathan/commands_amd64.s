//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Kept across commands. Y7 is lzState.recent.
#define OUT       R8
#define POS       DI
#define Z         R10
#define FRONT     R12
#define BACK      R13
#define NEXT_DIST R14
#define TABLES    R15

// Within a command. SI and R9 are temporaries.
#define COMMAND   AX
#define DIST      AX  // of the match; replaces COMMAND
#define LITERALS  BX
#define LENGTH    CX
#define TO        DX  // where the next byte goes
#define PREVIOUS  R11 // the distance of the previous match, negated

#define STRINGS     lzState_strings(Z)
#define LITERAL_POS lzState_literalPos(Z)

// DELTA_STEP sets R9 to the number of delta literals that one vector can do:
// at most 16, and no more than the distance to the bytes that predict them.
#define DELTA_STEP \
	MOVL    PREVIOUS, SI; \
	NEGL    SI;           \
	MOVL    $16, R9;      \
	CMPL    SI, R9;       \
	CMOVLCS SI, R9;       \
	CMPL    LITERALS, R9; \
	CMOVLCS LITERALS, R9

// PUT_DELTAS outputs R9 literals from the deltas in X0, and sets the zero flag
// if they end the run.
#define PUT_DELTAS \
	VPADDB  (TO)(PREVIOUS*1), X0, X0; \
	VMOVDQU X0, (TO);                 \
	ADDQ    R9, TO;                   \
	SUBL    R9, LITERALS

// NEXT_LITERAL replaces the string number in SI with that string's next byte.
#define NEXT_LITERAL \
	MOVL    LITERAL_POS(SI*4), R9; \
	INCL    LITERAL_POS(SI*4);     \
	MOVBLZX STRINGS(R9*1), SI

// func commandLoop(z *lzState, out []byte, tables *commandTables)
//
// Mispredicted branches are the main cost, so lengths and distances are picked
// without any, and literals and matches start with a store of fixed size.
TEXT ·commandLoop(SB), NOSPLIT, $8-40
	MOVQ    tables+32(FP), TABLES
	MOVQ    z+0(FP), Z
	MOVQ    out_base+8(FP), OUT
	MOVQ    out_len+16(FP), AX
	SUBQ    $const_overshoot, AX
	MOVQ    AX, limit-8(SP)
	MOVQ    lzState_pos(Z), POS
	MOVQ    lzState_lengthFront(Z), FRONT
	MOVQ    lzState_lengthBack(Z), BACK
	MOVQ    lzState_nextDistance(Z), NEXT_DIST
	VMOVDQU lzState_recent(Z), Y7
	CMPQ    lzState_commandsLeft(Z), $0
	JEQ     done

	PCALIGN $32

command:
	// A branch, not an AND, so that with one string the fetch does not wait
	// for the previous command's lengths.
	XORL SI, SI
	CMPL SI, lzState_commandMask(Z)
	JEQ  fetch
	MOVL POS, SI
	ANDL $(const_commandStrings-1), SI

fetch:
	MOVL    lzState_commandPos(Z)(SI*4), DX
	MOVBLZX STRINGS(DX*1), COMMAND

	MOVL    COMMAND, LITERALS
	SHRL    $3, LITERALS
	ANDL    $3, LITERALS
	CMPL    LITERALS, $const_longLiterals
	CMOVLCC lzState_lengths(Z)(FRONT*4), LITERALS
	SBBQ    $-1, FRONT

	MOVL    (lzState_lengths-4)(Z)(BACK*4), R9
	ADDL    $(const_longMatchBase-const_minMatch), R9
	MOVL    COMMAND, LENGTH
	ANDL    $7, LENGTH
	CMPL    LENGTH, $const_longMatch
	CMOVLCC R9, LENGTH
	ADCQ    $-1, BACK
	ADDL    $const_minMatch, LENGTH
	CMPQ    FRONT, BACK
	JGT     stop

	// Y6 is the recent distances after this command.
	VPBROADCASTD lzState_distances(Z)(NEXT_DIST*4), Y6
	VPBLENDD     $0x80, Y6, Y7, Y6
	MOVL         COMMAND, R9
	ANDL         $0xE0, R9
	VMOVDQU      commandTables_moveToFront(TABLES)(R9*1), Y0
	VPERMD       Y6, Y0, Y6

	// The distance must be from 1 to the position of the match, and the match
	// must end by the limit.
	LEAQ  (POS)(LITERALS*1), R9
	VMOVD X6, R11
	DECQ  R11
	CMPQ  R11, R9
	JCC   stop
	ADDQ  LENGTH, R9
	CMPQ  R9, limit-8(SP)
	JGT   stop

	// From here on the command is sure to be run.
	INCL    DX
	MOVL    DX, lzState_commandPos(Z)(SI*4)
	CMPL    COMMAND, $(const_newDistance<<5)
	SBBQ    $-1, NEXT_DIST
	LEAQ    1(R11), DIST
	VMOVD   X7, PREVIOUS
	NEGQ    PREVIOUS
	VMOVDQA Y6, Y7
	LEAQ    (OUT)(POS*1), TO
	MOVQ    R9, POS

	MOVQ lzState_mode(Z), SI
	CMPL SI, $const_modeDeltaFirst
	JEQ  deltaFirst
	JHI  manyStrings
	CMPL SI, $const_modePlain
	JEQ  plain

delta:
	DELTA_STEP
	MOVL    LITERAL_POS, SI
	VMOVDQU STRINGS(SI*1), X0
	ADDL    R9, SI
	MOVL    SI, LITERAL_POS
	PUT_DELTAS
	JNE     delta

match:
	MOVQ    TO, SI
	SUBQ    DIST, SI
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (TO)
	CMPL    DIST, LENGTH
	JCS     overlap
	CMPL    LENGTH, $32
	JHI     longMatch

next:
	DECQ lzState_commandsLeft(Z)
	JNE  command
	JMP  done

overlap:
	// The first DIST bytes are in place, which doubles the repeating pattern.
	CMPL    DIST, $32
	JCC     longMatch
	ADDQ    DIST, TO
	SUBL    DIST, LENGTH
	JLE     next
	ADDL    DIST, DIST
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (TO)
	JMP     overlap

longMatch:
	// The first 32 bytes are in place.
	SUBL $32, LENGTH
	JLE  next

longMatchLoop:
	VMOVDQU 32(SI), Y0
	VMOVDQU Y0, 32(TO)
	VMOVDQU 64(SI), Y0
	VMOVDQU Y0, 64(TO)
	ADDQ    $64, SI
	ADDQ    $64, TO
	SUBL    $64, LENGTH
	JGT     longMatchLoop
	JMP     next

plain:
	MOVL LITERAL_POS, SI
	LEAL (SI)(LITERALS*1), R9
	MOVL R9, LITERAL_POS

plainLoop:
	VMOVDQU STRINGS(SI*1), Y0
	VMOVDQU Y0, (TO)
	ADDL    $32, SI
	ADDQ    $32, TO
	SUBQ    $32, LITERALS
	JGT     plainLoop
	ADDQ    LITERALS, TO
	JMP     match

deltaFirst:
	DELTA_STEP
	MOVL    LITERAL_POS, SI
	VMOVDQU STRINGS(SI*1), X0
	VPSLLDQ $1, X0, X0

	// Unless the run is empty, one literal is from string 1 and the others are
	// from string 0.
	ADDL    R9, SI
	CMPL    LITERALS, $1
	ADCL    $-1, SI
	MOVL    SI, LITERAL_POS
	MOVL    (lzState_literalPos+4)(Z), SI
	VPINSRB $0, STRINGS(SI*1), X0, X0
	CMPL    LITERALS, $1
	SBBL    $-1, SI
	MOVL    SI, (lzState_literalPos+4)(Z)
	PUT_DELTAS
	JEQ     match
	JMP     delta

manyStrings:
	CMPL SI, $const_modeDelta4
	JNE  sixteenStrings

delta4:
	DELTA_STEP
	MOVL    LITERAL_POS, SI
	VMOVD   STRINGS(SI*1), X0
	MOVL    (lzState_literalPos+4)(Z), SI
	VPINSRD $1, STRINGS(SI*1), X0, X0
	MOVL    (lzState_literalPos+8)(Z), SI
	VPINSRD $2, STRINGS(SI*1), X0, X0
	MOVL    (lzState_literalPos+12)(Z), SI
	VPINSRD $3, STRINGS(SI*1), X0, X0

	// Both tables have 16 bytes to an entry.
	MOVQ    TO, SI
	SUBQ    OUT, SI
	ANDL    $3, SI
	ADDL    SI, SI
	VPSHUFB commandTables_interleave(TABLES)(SI*8), X0, X0
	VMOVDQU LITERAL_POS, X1
	VPSUBD  commandTables_taken(TABLES)(SI*8), X1, X1
	LEAL    (SI)(R9*2), SI
	VPADDD  commandTables_taken(TABLES)(SI*8), X1, X1
	VMOVDQU X1, LITERAL_POS
	PUT_DELTAS
	JEQ     match
	JMP     delta4

sixteenStrings:
	TESTL LITERALS, LITERALS
	JEQ   match
	CMPL  SI, $const_modeContext
	JEQ   context

delta16:
	MOVQ TO, SI
	SUBQ OUT, SI
	ANDL $15, SI
	NEXT_LITERAL
	ADDB (TO)(PREVIOUS*1), SI
	MOVB SI, (TO)
	INCQ TO
	DECL LITERALS
	JNE  delta16
	JMP  match

context:
	MOVBLZX -1(TO), SI

contextLoop:
	SHRL $4, SI
	NEXT_LITERAL
	MOVB SI, (TO)
	INCQ TO
	DECL LITERALS
	JNE  contextLoop
	JMP  match

stop:
	// Give back the lengths that the command took.
	MOVL COMMAND, SI
	ANDL $(3<<3), SI
	CMPL SI, $(const_longLiterals<<3)
	ADCQ $-1, FRONT
	ANDL $7, COMMAND
	CMPL COMMAND, $const_longMatch
	SBBQ $-1, BACK

done:
	MOVQ    POS, lzState_pos(Z)
	MOVQ    FRONT, lzState_lengthFront(Z)
	MOVQ    BACK, lzState_lengthBack(Z)
	MOVQ    NEXT_DIST, lzState_nextDistance(Z)
	VMOVDQU Y7, lzState_recent(Z)
	VZEROUPPER
	RET
