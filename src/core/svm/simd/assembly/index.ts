// The solver's vector code, in AssemblyScript. Everything that runs once for each row is compiled ahead of
// time, so that a small fit does not wait for V8 to warm up.
//
// Terms used in this folder:
// - A record is one row of a matrix, laid out for the kernel. A panel is 16 records, interleaved. See space.ts.
// - A centre is a record z whose kernel row k(z, x) is computed against the records x of some panels.
// - A piece is the part of a parallel loop that one thread takes at a time. See parallel-loop.ts.
// - A `usize` is an address in the heap or a count. `<< 3` turns a count of f64s into bytes, and `<< 2` a count
//   of addresses. A vector has 16 bytes.
// - T is f32 or f64. Each generic function is compiled for both, so a test of `sizeof<T>()` costs nothing.
//
// The routines take long lists of parameters, because only numbers can pass between JavaScript and WebAssembly.
// Inner loops are unrolled by hand into numbered variables, each of which stays in a register.
export {
  applyQueue,
  currentBias,
  createActiveSet,
  listCandidates,
  shrink,
  queueAll,
  refresh,
  runRound,
  sumObjectives,
  unshrink
} from './active-set'
export { sumTotals, findBias } from './audit'
export {
  abandonPiece,
  interruptHelpers,
  expectWrites,
  helpOwner,
  interruptCount,
  runInParallel,
  touchPage
} from './parallel-loop'
export { addToWeights, createAscent, scoreProgramRows, shuffleActive, visitRows } from './coordinate'
export { createGram, createBasisPass, runPassBatch, addGramInParallel, whitenRows } from './basis'
export { addFeature, addGram, addAndClear, factorRows, solveFactored, solveLower, solveUpper } from './dense'
export { initSystem, startAtPiece } from './interior'
export { addKernelRows, fillKernelRows, computeDiagonal } from './kernel'
export { kernelRowBytes } from './kernel-cache'
export { combineRows, createBatch, invertBatch, subtractFromRuns, sumGradient } from './learning'
export { setLearntWeights, useLearntKernel } from './learnt-kernel'
export { addWeightedRows, gatherScaledRows, multiplyRows } from './newton'
export { addColumns, addSlopes, dotColumns } from './slopes'
export { createSpace, expandDistances, packPanels, skipZeros, estimateErrors, useSharedSums, writeRecords } from './space'
export { packSparse } from './sparse'
export { multiplyAddsOnly } from './peak'
