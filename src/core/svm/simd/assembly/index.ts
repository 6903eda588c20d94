// The module has no data or allocator of its own: heap.ts owns the memory and passes addresses.
export { describeDual, highestRise, lowestFall } from './dual'
export { addKernelRows, addRows, fillRows } from './kernel'
export { worstViolators } from './select'
export { openWorkingSet, optimiseWorkingSet, workingSetBytes } from './smo'
export { describeSpace, packPanels } from './space'
export { addGram, drain, factorRows, solveFactored } from './dense'
export { advance, correct, describeSystem, predict } from './interior'
