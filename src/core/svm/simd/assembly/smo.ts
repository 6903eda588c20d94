// SMO on a working set, with pairs chosen by second-order gain (Fan, Chen and Lin 2005).
// β is always f64. The set's gradient is a T, measured from the current bias so that it stays small,
// and lasts for one round only: its rounding errors never build up.
import { Dual, fallOffset, refreshBases, riseOffset } from './dual'
import { twoRows } from './kernel'
import {
  PANEL, firstTags, largestLane, madd, numberAt, setNumber, setWord, splat, tagOfLargest, tagStep, tagged, wordAt
} from './lanes'
import { Space, packPanels } from './space'

@unmanaged
class WorkingSet {
  // What TypeScript reads, as f64: the objective's gain in this round, and the latest step.
  gain: f64
  raised: f64
  lowered: f64
  unclipped: f64

  leastCurvature: f64
  space: Space
  dual: Dual
  size: usize
  /** The size, rounded up to whole panels. */
  padded: usize
  members: usize
  /** Arrays of T, by member. */
  gradient: usize
  riseOffsets: usize
  fallOffsets: usize
  diagonal: usize
  /** The members' kernel matrix, each row filled when first needed. */
  matrix: usize
  filled: usize
  records: usize
  panels: usize
  packed: bool
}

const HEADER_BYTES: usize = 128

/** Stands in for an infinite offset, whose bits could not carry a tag. */
@inline
function far<T>(): f64 {
  return sizeof<T>() == 4 ? 1e30 : 1e290
}

export function workingSetBytes(space: Space, capacity: usize): usize {
  return HEADER_BYTES + capacity * (48 + space.recordBytes + capacity * (space.double ? 8 : 4))
}

@inline
function refreshOffsets<T>(set: WorkingSet, member: usize): void {
  const row = wordAt(set.members, member)
  setNumber<T>(set.riseOffsets, member, max(riseOffset(set.dual, row), -far<T>()))
  setNumber<T>(set.fallOffsets, member, min(fallOffset(set.dual, row), far<T>()))
}

function open<T>(set: WorkingSet, bias: f64): void {
  const dual = set.dual
  let largest: f64 = 1e-18
  for (let member: usize = 0; member < set.size; member++) {
    const row = wordAt(set.members, member)
    setNumber<T>(set.gradient, member, numberAt<f64>(dual.targets, row) - numberAt<f64>(dual.scores, row) - bias)
    setNumber<T>(set.diagonal, member, numberAt<f64>(dual.diagonal, row))
    setWord(set.records, member, wordAt(dual.records, row))
    store<u8>(set.filled + member, 0)
    refreshOffsets<T>(set, member)
    largest = max(largest, abs(numberAt<f64>(dual.diagonal, row)))
  }
  for (let spare = set.size; spare < set.padded; spare++) {
    setNumber<T>(set.gradient, spare, 0)
    setNumber<T>(set.diagonal, spare, 0)
    setNumber<T>(set.riseOffsets, spare, -far<T>())
    setNumber<T>(set.fallOffsets, spare, far<T>())
  }
  set.leastCurvature = largest * (sizeof<T>() == 4 ? 1e-9 : 1e-17)
}

/** Starts a round on the listed rows of the dual. */
export function openWorkingSet(set: WorkingSet, space: Space, dual: Dual, members: usize, size: usize, bias: f64): void {
  const padded = (size + PANEL - 1) & ~(PANEL - 1)
  set.gain = 0
  set.space = space
  set.dual = dual
  set.size = size
  set.padded = padded
  set.members = members
  set.packed = false
  set.gradient = changetype<usize>(set) + HEADER_BYTES
  set.riseOffsets = set.gradient + padded * 8
  set.fallOffsets = set.riseOffsets + padded * 8
  set.diagonal = set.fallOffsets + padded * 8
  set.records = set.diagonal + padded * 8
  set.filled = set.records + padded * 4
  set.panels = set.gradient + padded * 48
  set.matrix = set.panels + padded * space.recordBytes
  if (space.double) open<f64>(set, bias)
  else open<f32>(set, bias)
}

function fillRow<T>(set: WorkingSet, member: usize, out: usize): void {
  const cached = wordAt(set.dual.cached, wordAt(set.members, member))
  if (cached) {
    const members = set.members
    for (let other: usize = 0, size = set.size; other < size; other++)
      store<T>(out + other * sizeof<T>(), load<T>(cached + wordAt(members, other) * sizeof<T>()))
    for (let spare = set.size; spare < set.padded; spare++) setNumber<T>(out, spare, 0)
  } else {
    if (!set.packed) packPanels(set.space, set.records, set.size, set.panels)
    set.packed = true
    const record = wordAt(set.records, member)
    twoRows<T>(set.space, set.panels, set.padded / PANEL, record, record, out, out)
  }
  store<u8>(set.filled + member, 1)
}

@inline
function kernelRow<T>(set: WorkingSet, member: usize): usize {
  const row = set.matrix + member * set.padded * sizeof<T>()
  if (!load<u8>(set.filled + member)) fillRow<T>(set, member, row)
  return row
}

/** gradient −= step × (Kᵢ − Kⱼ). The same pass finds the member with the highest rise. */
function moveGradient<T>(set: WorkingSet, rowI: usize, rowJ: usize, step: f64): usize {
  const gradient = set.gradient, offsets = set.riseOffsets
  const steps = splat<T>(step)
  let tags = firstTags<T>()
  let best = splat<T>(-Infinity), rival = best
  for (let at: usize = 0, end = set.padded * sizeof<T>(); at < end; at += 32) {
    const first = madd<T>(v128.sub<T>(v128.load(rowJ + at), v128.load(rowI + at)), steps, v128.load(gradient + at))
    const second = madd<T>(v128.sub<T>(v128.load(rowJ + at, 16), v128.load(rowI + at, 16)), steps, v128.load(gradient + at, 16))
    v128.store(gradient + at, first)
    v128.store(gradient + at, second, 16)
    best = v128.pmax<T>(tagged<T>(v128.add<T>(first, v128.load(offsets + at)), tags), best)
    tags = i32x4.add(tags, tagStep<T>())
    rival = v128.pmax<T>(tagged<T>(v128.add<T>(second, v128.load(offsets + at, 16)), tags), rival)
    tags = i32x4.add(tags, tagStep<T>())
  }
  return tagOfLargest<T>(v128.pmax<T>(best, rival))
}

/** The j that gains most beside i, by (riseᵢ − fallⱼ)² / curvature; or −1 if no slope exceeds the tolerance. */
function bestPartner<T>(set: WorkingSet, i: usize, rowI: usize, rise: f64, tolerance: f64): isize {
  const gradient = set.gradient, offsets = set.fallOffsets, diagonal = set.diagonal
  const rises = splat<T>(rise)
  const own = v128.load_splat<T>(diagonal + i * sizeof<T>())
  const least = splat<T>(set.leastCurvature)
  const zero = splat<T>(0), minusTwo = splat<T>(-2)
  let tags = firstTags<T>()
  let best = zero, steepest = zero
  for (let at: usize = 0, end = set.padded * sizeof<T>(); at < end; at += 16) {
    const slope = v128.pmax<T>(zero, v128.sub<T>(rises, v128.add<T>(v128.load(gradient + at), v128.load(offsets + at))))
    const curvature = v128.pmax<T>(least, madd<T>(v128.load(rowI + at), minusTwo, v128.add<T>(own, v128.load(diagonal + at))))
    best = v128.pmax<T>(tagged<T>(v128.div<T>(v128.mul<T>(slope, slope), curvature), tags), best)
    steepest = v128.pmax<T>(slope, steepest)
    tags = i32x4.add(tags, tagStep<T>())
  }
  if (!(<f64>v128.extract_lane<T>(largestLane<T>(steepest), 0) > tolerance)) return -1
  return <isize>tagOfLargest<T>(best)
}

/** Raises βᵢ and lowers βⱼ by the same amount, to the optimum or the first bound. Returns the amount. */
@inline
function movePair(set: WorkingSet, i: usize, j: usize, slope: f64, curvature: f64): f64 {
  const dual = set.dual
  const betaI = numberAt<f64>(dual.beta, i), betaJ = numberAt<f64>(dual.beta, j)
  // Zero counts as a bound, because the slope of ε|β| changes there.
  const ceiling = betaI < 0 ? 0 : numberAt<f64>(dual.upper, i)
  const floor = betaJ > 0 ? 0 : numberAt<f64>(dual.lower, j)
  const unclipped = slope / (curvature > set.leastCurvature ? curvature : set.leastCurvature)
  const roomI = ceiling - betaI, roomJ = betaJ - floor
  const room = roomI < roomJ ? roomI : roomJ
  const step = unclipped < room ? unclipped : room
  // A β that rounding would leave a hair from its bound goes onto it.
  const reach = step * (1 + 1e-14)
  setNumber<f64>(dual.beta, i, roomI <= reach ? ceiling : betaI + step)
  setNumber<f64>(dual.beta, j, roomJ <= reach ? floor : betaJ - step)
  set.gain += step * (slope - 0.5 * step * curvature)
  set.raised = <f64>i
  set.lowered = <f64>j
  set.unclipped = unclipped
  return step
}

function optimise<T>(set: WorkingSet, tolerance: f64, maxSteps: i32): i32 {
  let i = moveGradient<T>(set, set.diagonal, set.diagonal, 0)
  let steps = 0
  for (; steps < maxSteps && i < set.size; steps++) {
    const rise = numberAt<T>(set.gradient, i) + numberAt<T>(set.riseOffsets, i)
    const rowI = kernelRow<T>(set, i)
    const j = <usize>bestPartner<T>(set, i, rowI, rise, tolerance)
    if (j >= set.size) break
    const slope = rise - numberAt<T>(set.gradient, j) - numberAt<T>(set.fallOffsets, j)
    if (!(slope > 0)) break
    const curvature = numberAt<T>(set.diagonal, i) + numberAt<T>(set.diagonal, j) - 2 * numberAt<T>(rowI, j)
    const step = movePair(set, wordAt(set.members, i), wordAt(set.members, j), slope, curvature)
    refreshOffsets<T>(set, i)
    refreshOffsets<T>(set, j)
    i = moveGradient<T>(set, rowI, kernelRow<T>(set, j), step)
  }
  for (let member: usize = 0; member < set.size; member++) refreshBases(set.dual, wordAt(set.members, member))
  return steps
}

/** Takes SMO steps until no pair of the set violates by more than the tolerance. Returns how many. */
export function optimiseWorkingSet(set: WorkingSet, tolerance: f64, maxSteps: i32): i32 {
  return set.space.double ? optimise<f64>(set, tolerance, maxSteps) : optimise<f32>(set, tolerance, maxSteps)
}
