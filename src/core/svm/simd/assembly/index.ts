// All that runs once for every row is compiled ahead, so that a small fit does not wait for V8 to warm up.
export { applyQueue, createActiveSet, listContenders, narrow, queueAll, refresh, round, sumUp, widen } from './active-set'
export { addUp, findBias } from './audit'
export { abandonPiece, callHelpers, expectWrites, help, helperCalls, share, touchPage } from './board'
export { addGram, drain, factorRows, solveFactored } from './dense'
export { describeSystem, startAtPiece } from './interior'
export { addRows, fillRows, selfValues } from './kernel'
export { kernelRowBytes } from './kernel-cache'
export { createSpace, expandDistances, packPanels, roundingErrors, writeRecords } from './space'
