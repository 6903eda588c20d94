// SMO on a working set, with pairs chosen by second-order gain (Fan, Chen and Lin 2005).
// β is always f64. The set's gradient is a T, measured from the current bias so that it stays small,
// and lasts for one round only: its rounding errors never build up.
import { ActiveSet } from './active-set'
import { gather, twoRows } from './kernel'
import {
  PANEL, firstTags, held, larger, largestLane, madd, numberAt, setNumber, splat, tagOfLargest, tagStep,
  tagged, valueBits
} from './lanes'
import { Bytes, Numbers, Words, allocate, create, list } from './memory'
import { packPanels } from './space'

/** A member's index must fit in its tag. */
export const MAX_WORKING_SET: usize = 1024

@unmanaged
export class WorkingSet {
  active: ActiveSet
  size: usize
  /** The size, rounded up to whole panels. */
  padded: usize
  /** By member: its row of the active set, and its β when the round began. */
  members: Words
  before: Numbers
  /** Arrays of T, by member. */
  gradient: usize
  diagonal: usize
  /** Likewise. Where steps keep to one sign of β, those of the negative side follow `sideBytes` later. */
  riseOffsets: usize
  fallOffsets: usize
  sideBytes: usize
  /** The members' kernel matrix with their ridges, each row filled when first needed. */
  matrix: usize
  filled: Bytes
  records: Words
  panels: usize
  packed: bool
  leastCurvature: f64
  /** For select.ts. */
  room: Numbers
}

export function createWorkingSet(active: ActiveSet, most: usize): WorkingSet {
  const set = create<WorkingSet>(), space = active.cache.space, capacity = (most + PANEL - 1) & ~(PANEL - 1)
  set.active = active
  set.members = list<usize>(capacity)
  set.before = changetype<Numbers>(allocate(capacity * 8))
  set.gradient = allocate(capacity * 48)
  set.diagonal = set.gradient + capacity * 8
  set.riseOffsets = set.gradient + capacity * 16
  set.fallOffsets = set.gradient + capacity * 24
  set.sideBytes = capacity * 16
  set.filled = list<u8>(capacity)
  set.records = list<usize>(capacity)
  set.room = changetype<Numbers>(allocate(capacity * 32 + 64))
  set.panels = allocate(capacity * space.recordBytes)
  set.matrix = allocate(capacity * capacity * space.valueBytes)
  return set
}

/** Stands in for an infinite offset, whose bits could not carry a tag. */
@inline
function far<T>(): f64 {
  return sizeof<T>() == 4 ? 1e30 : 1e290
}

@inline
function clearOffsets<T>(set: WorkingSet, member: usize): void {
  for (let side: usize = 0; side <= set.sideBytes; side += set.sideBytes) {
    setNumber<T>(set.riseOffsets + side, member, -far<T>())
    setNumber<T>(set.fallOffsets + side, member, far<T>())
  }
}

@inline
function refreshOffsets<T>(set: WorkingSet, member: usize): void {
  const active = set.active, row = set.members[member]
  let riseSide: usize = 0, fallSide: usize = 0
  if (active.sided) {
    clearOffsets<T>(set, member)
    if (active.beta[row] < 0) riseSide = set.sideBytes
    if (active.beta[row] <= 0) fallSide = set.sideBytes
  }
  setNumber<T>(set.riseOffsets + riseSide, member, larger(active.riseOffset(row), -far<T>()))
  setNumber<T>(set.fallOffsets + fallSide, member, -larger(-active.fallOffset(row), -far<T>()))
}

function open<T>(set: WorkingSet): void {
  const active = set.active, bias = active.bias
  let largest: f64 = 1e-18
  active.gain = 0
  set.packed = false
  set.padded = (set.size + PANEL - 1) & ~(PANEL - 1)
  for (let member: usize = 0; member < set.size; member++) {
    const row = set.members[member]
    set.before[member] = active.beta[row]
    set.records[member] = active.cache.records[row]
    set.filled[member] = 0
    setNumber<T>(set.gradient, member, active.gradientBase(row) - active.scores[row] - bias)
    setNumber<T>(set.diagonal, member, active.diagonal[row] + active.ridges[row])
    refreshOffsets<T>(set, member)
    largest = larger(largest, abs(active.diagonal[row]))
  }
  for (let spare = set.size; spare < set.padded; spare++) {
    setNumber<T>(set.gradient, spare, 0)
    setNumber<T>(set.diagonal, spare, 0)
    clearOffsets<T>(set, spare)
  }
  set.leastCurvature = largest * (sizeof<T>() == 4 ? 1e-9 : 1e-17)
}

function fillRow<T>(set: WorkingSet, member: usize, out: usize): void {
  const cache = set.active.cache, space = cache.space
  const cached = cache.rows[set.members[member]]
  // Picking values out of a long row waits on memory, and so loses to a quick kernel.
  if (cached && (space.valueCost > 48 || cache.count < 2048)) {
    gather<T>(cached, set.members.address, 0, set.size, out)
    for (let spare = set.size; spare < set.padded; spare++) setNumber<T>(out, spare, 0)
  } else {
    if (!set.packed) packPanels(space, set.records.address, set.size, set.panels)
    set.packed = true
    twoRows<T>(space, set.panels, set.padded / PANEL, set.records[member], set.records[member], out, out)
  }
  const ridge = set.active.ridges[set.members[member]]
  if (ridge != 0) setNumber<T>(out, member, numberAt<T>(out, member) + ridge)
  set.filled[member] = 1
}

@inline
function kernelRow<T>(set: WorkingSet, member: usize): usize {
  const row = set.matrix + member * set.padded * sizeof<T>()
  if (!set.filled[member]) fillRow<T>(set, member, row)
  return row
}

/** gradient −= step × (Kᵢ − Kⱼ). The same pass finds the member with the highest rise on one side. */
function moveGradient<T>(set: WorkingSet, side: usize, rowI: usize, rowJ: usize, step: f64): usize {
  const gradient = set.gradient, offsets = set.riseOffsets + side
  const steps = splat<T>(step), bits = valueBits<T>(), next = tagStep<T>()
  let tags = firstTags<T>()
  let best = splat<T>(-Infinity), rival = best
  for (let at: usize = 0, end = set.padded * sizeof<T>(); at < end; at += 32) {
    const first = madd<T>(v128.sub<T>(v128.load(rowJ + at), v128.load(rowI + at)), steps, v128.load(gradient + at))
    const second = madd<T>(v128.sub<T>(v128.load(rowJ + at, 16), v128.load(rowI + at, 16)), steps, v128.load(gradient + at, 16))
    v128.store(gradient + at, first)
    v128.store(gradient + at, second, 16)
    best = v128.pmax<T>(tagged(v128.add<T>(first, v128.load(offsets + at)), bits, tags), best)
    tags = i32x4.add(tags, next)
    rival = v128.pmax<T>(tagged(v128.add<T>(second, v128.load(offsets + at, 16)), bits, tags), rival)
    tags = i32x4.add(tags, next)
  }
  return tagOfLargest<T>(v128.pmax<T>(best, rival))
}

/** The j that gains most beside i, by (riseᵢ − fallⱼ)² / curvature; or −1 if no slope exceeds the tolerance. */
function bestPartner<T>(set: WorkingSet, side: usize, i: usize, rowI: usize, rise: f64, tolerance: f64): isize {
  const gradient = set.gradient, offsets = set.fallOffsets + side, diagonal = set.diagonal
  const rises = splat<T>(rise)
  const own = v128.load_splat<T>(diagonal + i * sizeof<T>())
  const least = splat<T>(set.leastCurvature)
  const zero = held(splat<T>(0)), minusTwo = held(splat<T>(-2)), bits = valueBits<T>(), next = tagStep<T>()
  let tags = firstTags<T>()
  let best = zero, steepest = zero
  for (let at: usize = 0, end = set.padded * sizeof<T>(); at < end; at += 16) {
    const slope = v128.pmax<T>(zero, v128.sub<T>(rises, v128.add<T>(v128.load(gradient + at), v128.load(offsets + at))))
    const curvature = v128.pmax<T>(least, madd<T>(v128.load(rowI + at), minusTwo, v128.add<T>(own, v128.load(diagonal + at))))
    best = v128.pmax<T>(tagged(v128.div<T>(v128.mul<T>(slope, slope), curvature), bits, tags), best)
    steepest = v128.pmax<T>(slope, steepest)
    tags = i32x4.add(tags, next)
  }
  if (!(<f64>v128.extract_lane<T>(largestLane<T>(steepest), 0) > tolerance)) return -1
  return <isize>tagOfLargest<T>(best)
}

/** Raises βᵢ and lowers βⱼ by the same amount, to the optimum or the first bound. Returns the amount. */
@inline
function movePair(set: WorkingSet, i: usize, j: usize, slope: f64, curvature: f64): f64 {
  const active = set.active, betaI = active.beta[i], betaJ = active.beta[j]
  // Zero counts as a bound, because the slope of ε|β| changes there.
  const ceiling = betaI < 0 ? 0 : active.upper[i]
  const floor = betaJ > 0 ? 0 : active.lower[j]
  const unclipped = slope / (curvature > set.leastCurvature ? curvature : set.leastCurvature)
  const roomI = ceiling - betaI, roomJ = betaJ - floor
  const room = roomI < roomJ ? roomI : roomJ
  const step = unclipped < room ? unclipped : room
  // A β that rounding would leave a hair from its bound goes onto it.
  const reach = step * (1 + 1e-14)
  active.beta[i] = roomI <= reach ? ceiling : betaI + step
  active.beta[j] = roomJ <= reach ? floor : betaJ - step
  active.gain += step * (slope - 0.5 * step * curvature)
  active.raised = <f64>i
  active.lowered = <f64>j
  active.unclipped = unclipped
  return step
}

/** Where there are two sides they take turns, until neither has a step to take. */
function takeSteps<T>(set: WorkingSet, tolerance: f64, maxSteps: i32): i32 {
  open<T>(set)
  const turn = set.active.sided ? set.sideBytes : 0
  let side: usize = 0, passed = false, steps = 0
  let i = moveGradient<T>(set, side, set.diagonal, set.diagonal, 0)
  while (steps < maxSteps) {
    const rise = numberAt<T>(set.gradient, i) + numberAt<T>(set.riseOffsets + side, i)
    const rowI = i < set.size ? kernelRow<T>(set, i) : 0
    const j = rowI ? <usize>bestPartner<T>(set, side, i, rowI, rise, tolerance) : set.size
    const slope = j < set.size ? rise - numberAt<T>(set.gradient, j) - numberAt<T>(set.fallOffsets + side, j) : 0
    side = turn - side
    if (!(slope > 0)) {
      if (passed || !turn) break
      passed = true
      i = moveGradient<T>(set, side, set.diagonal, set.diagonal, 0)
      continue
    }
    const curvature = numberAt<T>(set.diagonal, i) + numberAt<T>(set.diagonal, j) - 2 * numberAt<T>(rowI, j)
    const step = movePair(set, set.members[i], set.members[j], slope, curvature)
    refreshOffsets<T>(set, i)
    refreshOffsets<T>(set, j)
    i = moveGradient<T>(set, side, rowI, kernelRow<T>(set, j), step)
    passed = false
    steps++
  }
  return steps
}

/** Takes SMO steps until no pair of the set violates by more than the tolerance. Returns how many. */
export function optimise(set: WorkingSet, tolerance: f64, maxSteps: i32): i32 {
  return set.active.cache.space.double ? takeSteps<f64>(set, tolerance, maxSteps) : takeSteps<f32>(set, tolerance, maxSteps)
}
