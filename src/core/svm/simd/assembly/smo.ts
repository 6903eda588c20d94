// Sequential minimal optimisation (SMO) on a working set. Each pair is chosen by the second-order working set
// selection of Fan, Chen and Lin (2005), whose terms are explained in active-set.ts.
//
// β is always f64. The working set's gradient is a T. It is measured from the current bias so that it stays
// small, and it lasts for one round only, so its rounding errors never build up.
import { ActiveSet } from './active-set'
import { gather, fillTwoRows } from './kernel'
import {
  PANEL,
  fastMax,
  fastMin,
  firstTags,
  inRegister,
  largestLane,
  mulAdd,
  numberAt,
  setNumber,
  splat,
  tagOfLargest,
  tagStep,
  tagged,
  valueBits
} from './lanes'
import { Bytes, Numbers, Words, allocate, allocateStruct, allocateList } from './memory'
import { packPanels } from './space'

/** A member's index must fit in its tag: see lanes.ts. */
export const MAX_WORKING_SET: usize = 1024
/**
 * Gathering values from a cached row is limited by memory speed. It is faster than recomputing them only if a
 * value costs more than `PICKING_COST` multiply-adds, or if the row is shorter than `SHORT_ROW`.
 */
const PICKING_COST: usize = 48
const SHORT_ROW: usize = 2048

@unmanaged
export class WorkingSet {
  active: ActiveSet
  size: usize
  /** The size, rounded up to whole panels. */
  padded: usize
  /** Each member's row in the active set, and its β when the round began. */
  members: Words
  startBeta: Numbers
  /** This field and the next three are the addresses of arrays of T, with an entry for each member. */
  gradient: usize
  diagonal: usize
  /**
   * A slope is the gradient plus an offset. Where steps keep the sum of each sign of β, the negative side has
   * offsets of its own, which lie `sideBytes` further on.
   */
  upOffsets: usize
  lowOffsets: usize
  sideBytes: usize
  /** The members' kernel matrix, with their ridges. Each row is filled when it is first needed. */
  matrix: usize
  isFilled: Bytes
  records: Words
  panels: usize
  isPacked: bool
  /** τ in Fan, Chen and Lin. It replaces a curvature that is not positive. */
  minCurvature: f64
  /** Working set selection uses this memory: see select.ts. */
  scratch: Numbers
}

export function createWorkingSet(active: ActiveSet, maxSize: usize): WorkingSet {
  const set = allocateStruct<WorkingSet>()
  const space = active.cache.space
  const capacity = (maxSize + PANEL - 1) & ~(PANEL - 1)
  set.active = active
  set.members = allocateList<usize>(capacity)
  set.startBeta = changetype<Numbers>(allocate(capacity * 8))
  // One block holds six arrays of up to 8 bytes a member: the gradient, the diagonal and each side's two offsets.
  set.gradient = allocate(capacity * 48)
  set.diagonal = set.gradient + capacity * 8
  set.upOffsets = set.gradient + capacity * 16
  set.lowOffsets = set.gradient + capacity * 24
  set.sideBytes = capacity * 16
  set.isFilled = allocateList<u8>(capacity)
  set.records = allocateList<usize>(capacity)
  set.scratch = changetype<Numbers>(allocate(capacity * 32 + 64))
  set.panels = allocate(capacity * space.recordBytes)
  set.matrix = allocate(capacity * capacity * space.valueBytes)
  return set
}

/** Returns a finite substitute for an infinite offset, because infinity cannot carry a tag. */
@inline
function hugeOffset<T>(): f64 {
  return sizeof<T>() == 4 ? 1e30 : 1e290
}

/** Takes a member out of I_up and I_low, on both sides. */
@inline
function clearOffsets<T>(set: WorkingSet, member: usize): void {
  for (let side: usize = 0; side <= set.sideBytes; side += set.sideBytes) {
    setNumber<T>(set.upOffsets + side, member, -hugeOffset<T>())
    setNumber<T>(set.lowOffsets + side, member, hugeOffset<T>())
  }
}

/** Sets a member's offsets from its β. */
@inline
function refreshOffsets<T>(set: WorkingSet, member: usize): void {
  const active = set.active
  const row = set.members[member]
  let upSide: usize = 0
  let lowSide: usize = 0
  if (active.keepsSideSums) {
    clearOffsets<T>(set, member)
    if (active.beta[row] < 0) upSide = set.sideBytes
    if (active.beta[row] <= 0) lowSide = set.sideBytes
  }
  setNumber<T>(set.upOffsets + upSide, member, fastMax(active.upOffset(row), -hugeOffset<T>()))
  setNumber<T>(set.lowOffsets + lowSide, member, fastMin(active.lowOffset(row), hugeOffset<T>()))
}

/** Copies what SMO needs of each member from the active set. The padding after them is in neither I_up nor I_low. */
function startRound<T>(set: WorkingSet): void {
  const active = set.active
  const bias = active.bias
  let largestDiagonal: f64 = 1e-18
  active.gain = 0
  set.isPacked = false
  set.padded = (set.size + PANEL - 1) & ~(PANEL - 1)
  for (let member: usize = 0; member < set.size; member++) {
    const row = set.members[member]
    set.startBeta[member] = active.beta[row]
    set.records[member] = active.cache.records[row]
    set.isFilled[member] = 0
    setNumber<T>(set.gradient, member, active.gradientBase(row) - active.scores[row] - bias)
    setNumber<T>(set.diagonal, member, active.diagonal[row] + active.ridges[row])
    refreshOffsets<T>(set, member)
    largestDiagonal = fastMax(largestDiagonal, abs(active.diagonal[row]))
  }
  for (let padding = set.size; padding < set.padded; padding++) {
    setNumber<T>(set.gradient, padding, 0)
    setNumber<T>(set.diagonal, padding, 0)
    clearOffsets<T>(set, padding)
  }
  set.minCurvature = largestDiagonal * (sizeof<T>() == 4 ? 1e-9 : 1e-17)
}

/** Writes a member's row of the working set's kernel matrix to `out`. */
function fillRow<T>(set: WorkingSet, member: usize, out: usize): void {
  const cache = set.active.cache
  const space = cache.space
  const cached = cache.rows[set.members[member]]
  if (cached && (space.valueCost > PICKING_COST || cache.count < SHORT_ROW)) {
    gather<T>(cached, set.members.address, 0, set.size, out)
    for (let padding = set.size; padding < set.padded; padding++) setNumber<T>(out, padding, 0)
  } else {
    if (!set.isPacked) packPanels(space, set.records.address, set.size, set.panels)
    set.isPacked = true
    fillTwoRows<T>(space, set.panels, set.padded / PANEL, set.records[member], set.records[member], out, out)
  }
  const ridge = set.active.ridges[set.members[member]]
  if (ridge != 0) setNumber<T>(out, member, numberAt<T>(out, member) + ridge)
  set.isFilled[member] = 1
}

@inline
function kernelRow<T>(set: WorkingSet, member: usize): usize {
  const row = set.matrix + member * set.padded * sizeof<T>()
  if (!set.isFilled[member]) fillRow<T>(set, member, row)
  return row
}

/**
 * Updates the gradient after a step, and in the same pass selects the first member of the next pair:
 *
 *     gₜ −= step × (Kᵢₜ − Kⱼₜ),    next i = the member of I_up with the largest up slope
 *
 * @param side Which side's offsets to use: 0 or `sideBytes`.
 * @param rowI The address of Kᵢ, the kernel row of the member that was raised. `rowJ` is the same for the
 * lowered member.
 */
function updateGradientAndSelectUp<T>(set: WorkingSet, side: usize, rowI: usize, rowJ: usize, step: f64): usize {
  const gradient = set.gradient
  const offsets = set.upOffsets + side
  const steps = splat<T>(step)
  const bits = valueBits<T>()
  const tagIncrement = tagStep<T>()
  let tags = firstTags<T>()
  // Each iteration handles two vectors with separate maxima, so that the processor can overlap them.
  let firstBest = splat<T>(-Infinity)
  let secondBest = firstBest
  for (let offset: usize = 0, end = set.padded * sizeof<T>(); offset < end; offset += 32) {
    const firstChange = v128.sub<T>(v128.load(rowJ + offset), v128.load(rowI + offset))
    const first = mulAdd<T>(firstChange, steps, v128.load(gradient + offset))
    const secondChange = v128.sub<T>(v128.load(rowJ + offset, 16), v128.load(rowI + offset, 16))
    const second = mulAdd<T>(secondChange, steps, v128.load(gradient + offset, 16))
    v128.store(gradient + offset, first)
    v128.store(gradient + offset, second, 16)
    firstBest = v128.pmax<T>(tagged(v128.add<T>(first, v128.load(offsets + offset)), bits, tags), firstBest)
    tags = i32x4.add(tags, tagIncrement)
    secondBest = v128.pmax<T>(tagged(v128.add<T>(second, v128.load(offsets + offset, 16)), bits, tags), secondBest)
    tags = i32x4.add(tags, tagIncrement)
  }
  return tagOfLargest<T>(v128.pmax<T>(firstBest, secondBest))
}

/**
 * Selects the second member of the pair, as the j of I_low with which a step would gain most:
 *
 *     maximise b² / a,    where b = upSlopeᵢ − lowSlopeⱼ > 0 and a = max(τ, Kᵢᵢ + Kⱼⱼ − 2 Kᵢⱼ)
 *
 * @param side Which side's offsets to use: 0 or `sideBytes`.
 * @param rowI The address of Kᵢ, the kernel row of member `i`, whose up slope is `upSlope`.
 * @returns j, or −1 if no b exceeds `tolerance`.
 */
function selectLow<T>(set: WorkingSet, side: usize, i: usize, rowI: usize, upSlope: f64, tolerance: f64): isize {
  const gradient = set.gradient
  const offsets = set.lowOffsets + side
  const diagonal = set.diagonal
  const upSlopes = splat<T>(upSlope)
  const diagonalI = v128.load_splat<T>(diagonal + i * sizeof<T>())
  const minCurvatures = splat<T>(set.minCurvature)
  const zero = inRegister(splat<T>(0))
  const minusTwo = inRegister(splat<T>(-2))
  const bits = valueBits<T>()
  const tagIncrement = tagStep<T>()
  let tags = firstTags<T>()
  let best = zero
  let steepest = zero
  for (let offset: usize = 0, end = set.padded * sizeof<T>(); offset < end; offset += 16) {
    const lowSlopes = v128.add<T>(v128.load(gradient + offset), v128.load(offsets + offset))
    const slope = v128.pmax<T>(zero, v128.sub<T>(upSlopes, lowSlopes))
    const diagonals = v128.add<T>(diagonalI, v128.load(diagonal + offset))
    const curvature = v128.pmax<T>(minCurvatures, mulAdd<T>(v128.load(rowI + offset), minusTwo, diagonals))
    const gain = v128.div<T>(v128.mul<T>(slope, slope), curvature)
    best = v128.pmax<T>(tagged(gain, bits, tags), best)
    steepest = v128.pmax<T>(slope, steepest)
    tags = i32x4.add(tags, tagIncrement)
  }
  const violation = <f64>v128.extract_lane<T>(largestLane<T>(steepest), 0)
  if (!(violation > tolerance)) return -1
  return <isize>tagOfLargest<T>(best)
}

/**
 * Solves the problem in two variables. Raising βᵢ and lowering βⱼ by t keeps Σβ = 0, and gains
 *
 *     slope × t − ½ curvature × t²
 *
 * So t = slope / curvature, clipped at the first bound. `i` and `j` are rows of the active set. Returns t.
 */
@inline
function movePair(set: WorkingSet, i: usize, j: usize, slope: f64, curvature: f64): f64 {
  const active = set.active
  const betaI = active.beta[i]
  const betaJ = active.beta[j]
  // Zero counts as a bound, because the slope of ε|β| changes there.
  const ceiling = betaI < 0 ? 0 : active.upper[i]
  const floor = betaJ > 0 ? 0 : active.lower[j]
  // These choices are written out, because `min` and `max` would spend time on NaN.
  const unclipped = slope / (curvature > set.minCurvature ? curvature : set.minCurvature)
  const roomI = ceiling - betaI
  const roomJ = betaJ - floor
  const room = roomI < roomJ ? roomI : roomJ
  const step = unclipped < room ? unclipped : room
  // A β within rounding error of its bound is set to the bound.
  const reach = step * (1 + 1e-14)
  active.beta[i] = roomI <= reach ? ceiling : betaI + step
  active.beta[j] = roomJ <= reach ? floor : betaJ - step
  active.gain += step * (slope - 0.5 * step * curvature)
  active.raisedRow = <f64>i
  active.loweredRow = <f64>j
  active.unclippedStep = unclipped
  return step
}

/**
 * SMO's inner loop: select i, select j, move the pair, update the gradient. Where each side of β keeps its
 * sum, a pair comes from one side, and the sides take turns until neither has a step to take.
 */
function takeSteps<T>(set: WorkingSet, tolerance: f64, maxSteps: i32): i32 {
  startRound<T>(set)
  const otherSideBytes = set.active.keepsSideSums ? set.sideBytes : 0
  let side: usize = 0
  let otherSideIsDone = false
  let steps = 0
  // With a step of 0 the call only selects, and any array will do for the two kernel rows.
  let i = updateGradientAndSelectUp<T>(set, side, set.diagonal, set.diagonal, 0)
  while (steps < maxSteps) {
    const upSlope = numberAt<T>(set.gradient, i) + numberAt<T>(set.upOffsets + side, i)
    // If no pair is found, i or j lies outside the set, and the slope is 0. As a usize, −1 is very large.
    const rowI = i < set.size ? kernelRow<T>(set, i) : 0
    const j = rowI ? <usize>selectLow<T>(set, side, i, rowI, upSlope, tolerance) : set.size
    const slope = j < set.size ? upSlope - numberAt<T>(set.gradient, j) - numberAt<T>(set.lowOffsets + side, j) : 0
    // Switches sides, if there are two.
    side = otherSideBytes - side
    if (!(slope > 0)) {
      if (otherSideIsDone || !otherSideBytes) break
      otherSideIsDone = true
      i = updateGradientAndSelectUp<T>(set, side, set.diagonal, set.diagonal, 0)
      continue
    }
    const curvature = numberAt<T>(set.diagonal, i) + numberAt<T>(set.diagonal, j) - 2 * numberAt<T>(rowI, j)
    const step = movePair(set, set.members[i], set.members[j], slope, curvature)
    refreshOffsets<T>(set, i)
    refreshOffsets<T>(set, j)
    i = updateGradientAndSelectUp<T>(set, side, rowI, kernelRow<T>(set, j), step)
    otherSideIsDone = false
    steps++
  }
  return steps
}

/** Takes at most `maxSteps` SMO steps, until no pair of the set violates by more than `tolerance`. Returns how many. */
export function solveWorkingSet(set: WorkingSet, tolerance: f64, maxSteps: i32): i32 {
  return set.active.cache.space.isDouble
    ? takeSteps<f64>(set, tolerance, maxSteps)
    : takeSteps<f32>(set, tolerance, maxSteps)
}
