// The active set: the rows that SMO is still moving, with their part of the program in
// formulations/program.ts. It starts as the full set of a machine's rows, and shrinking (Joachims 1999)
// removes rows whose β is unlikely to change.
//
// The notation follows Fan, Chen and Lin (2005), written for β. Row i's gradient is
//
//     gᵢ = targetᵢ − ridgeᵢ βᵢ − scoreᵢ,    where scoreᵢ = Σⱼ βⱼ k(xᵢ, xⱼ)
//
// I_up is the set of rows whose β can grow, and I_low the set of rows whose β can shrink. The term −ε|β| has a
// kink at 0, so each row has two slopes:
// - Its up slope is what the objective gains as βᵢ grows. It is gᵢ ± ε in I_up, and −∞ outside it.
// - Its low slope is what the objective loses as βᵢ shrinks. It is gᵢ ± ε in I_low, and +∞ outside it.
//
// A pair (i, j) is a violating pair if i's up slope exceeds j's low slope. At the optimum there is none: m ≤ M,
// where m is the largest up slope and M is the smallest low slope.
import { BATCH_COST, KernelCache, createCache, createShrunkenCache } from './kernel-cache'
import { fastMax, fastMin, midpoint } from './lanes'
import { Bytes, Numbers, Words, allocateStruct, allocateList } from './memory'
import { selectWorkingSet, largestSlope } from './select'
import { MAX_WORKING_SET, WorkingSet, createWorkingSet, solveWorkingSet } from './smo'
import { Space } from './space'

@unmanaged
export class ActiveSet {
  // ../active-set.ts reads the fields up to `ridges` by their position: first the f64s, and then the addresses.

  /** The largest up slope m, and the smallest low slope M. */
  maxUp: f64
  minLow: f64
  /** The latest round added `gain` to the objective, and changed the β of `movedRows` rows. */
  gain: f64
  movedRows: f64
  /** The rows whose β the latest step raised and lowered, and the length of that step before clipping to the bounds. */
  raisedRow: f64
  loweredRow: f64
  unclippedStep: f64
  /** `sumObjectives` sets these four. */
  linear: f64
  quadratic: f64
  gap: f64
  noise: f64
  epsilon: f64
  /**
   * If nonzero, steps preserve the sums of the positive and of the negative β, and ε is the multiplier of that
   * constraint: see nu.ts.
   */
  keepsSideSums: f64

  beta: Numbers
  lower: Numbers
  upper: Numbers
  targets: Numbers
  scores: Numbers
  /** The squared loss adds this to k(x, x). The scores and the kernel rows leave it out. */
  ridges: Numbers
  /** Each row's index in the full set. */
  fullRows: Words

  count: usize
  cache: KernelCache
  /** Each row's k(x, x), and the typical error of its kernel values. */
  diagonal: Numbers
  errors: Numbers
  /** A base is a slope plus the row's score. Unlike the slope, it changes only when the row's β does. */
  upBases: Numbers
  lowBases: Numbers
  workingSet: WorkingSet
  /** Working set selection marks the rows that it has taken here. */
  isSelected: Bytes
  /** The rows whose β has changed, and the changes that have not yet been added to the scores. */
  queue: Words
  changes: Numbers
  queued: usize
  applied: usize

  @inline get bias(): f64 {
    return midpoint(this.maxUp, this.minLow)
  }

  /** Returns the up slope minus the gradient, which is the slope of −ε|β| just above β. */
  @inline upOffset(row: usize): f64 {
    if (this.beta[row] >= this.upper[row]) return -Infinity
    return this.beta[row] < 0 ? this.epsilon : -this.epsilon
  }

  /** Returns the low slope minus the gradient, which is the slope of −ε|β| just below β. */
  @inline lowOffset(row: usize): f64 {
    if (this.beta[row] <= this.lower[row]) return Infinity
    return this.beta[row] > 0 ? -this.epsilon : this.epsilon
  }

  @inline isFree(row: usize): bool {
    return this.beta[row] != 0 && this.beta[row] > this.lower[row] && this.beta[row] < this.upper[row]
  }

  /** Returns the gradient plus the score. */
  @inline gradientBase(row: usize): f64 {
    return this.targets[row] - this.ridges[row] * this.beta[row]
  }

  @inline refreshBases(row: usize): void {
    const base = this.gradientBase(row)
    this.upBases[row] = base + this.upOffset(row)
    this.lowBases[row] = base + this.lowOffset(row)
  }

  @inline enqueue(row: usize, change: f64): void {
    this.queue[this.queued] = row
    this.changes[this.queued++] = change
  }

  /**
   * Sets ε so that the positive and the negative side of β imply the same bias. The overall violation then
   * equals the larger of the two sides' violations.
   */
  alignSideBiases(): void {
    let positiveMaxUp = -Infinity
    let positiveMinLow = Infinity
    let negativeMaxUp = -Infinity
    let negativeMinLow = Infinity
    for (let row: usize = 0; row < this.count; row++) {
      const beta = this.beta[row]
      const gradient = this.targets[row] - this.scores[row]
      // Whether a row is on its bound cannot be predicted, so `select` chooses without a branch.
      const upSlope = select<f64>(gradient, -Infinity, beta < this.upper[row])
      const lowSlope = select<f64>(gradient, Infinity, beta > this.lower[row])
      if (beta < 0) negativeMaxUp = fastMax(negativeMaxUp, upSlope)
      else positiveMaxUp = fastMax(positiveMaxUp, upSlope)
      if (beta > 0) positiveMinLow = fastMin(positiveMinLow, lowSlope)
      else negativeMinLow = fastMin(negativeMinLow, lowSlope)
    }
    const epsilon = (midpoint(positiveMaxUp, positiveMinLow) - midpoint(negativeMaxUp, negativeMinLow)) / 2
    if (isFinite(epsilon)) this.epsilon = epsilon
    for (let row: usize = 0; row < this.count; row++) this.refreshBases(row)
  }

  /** Finds m and M. */
  measureViolation(): void {
    if (this.keepsSideSums) this.alignSideBiases()
    this.maxUp = largestSlope(this, this.upBases, 1)
    this.minLow = -largestSlope(this, this.lowBases, -1)
  }
}

function createSet(cache: KernelCache, fullRows: Words, diagonal: Numbers, errors: Numbers): ActiveSet {
  const set = allocateStruct<ActiveSet>()
  const count = cache.count
  set.count = count
  set.cache = cache
  set.fullRows = fullRows
  set.beta = allocateList<f64>(count)
  set.lower = allocateList<f64>(count)
  set.upper = allocateList<f64>(count)
  set.targets = allocateList<f64>(count)
  set.scores = allocateList<f64>(count)
  set.ridges = allocateList<f64>(count)
  set.diagonal = pickValues(diagonal, fullRows, count)
  set.errors = pickValues(errors, fullRows, count)
  set.upBases = allocateList<f64>(count)
  set.lowBases = allocateList<f64>(count)
  // Vector code reads one entry past the end, which must never look like a violator.
  set.upBases[count] = -Infinity
  set.lowBases[count] = Infinity
  set.isSelected = allocateList<u8>(count)
  set.queue = allocateList<usize>(count)
  set.changes = allocateList<f64>(count)
  set.workingSet = createWorkingSet(set, min(count, MAX_WORKING_SET))
  return set
}

function pickValues(from: Numbers, fullRows: Words, count: usize): Numbers {
  const values = allocateList<f64>(count)
  for (let at: usize = 0; at < count; at++) values[at] = from[fullRows[at]]
  return values
}

/**
 * Creates the full set of one machine.
 *
 * @param allRecords The address of every packed record. `diagonal` and `errors` are in the same order.
 * @param rows Which `count` of those records are the machine's.
 * @param region Where the kernel cache lies. It has `bytes` bytes.
 */
export function createActiveSet(
  space: Space,
  allRecords: Words,
  diagonal: Numbers,
  errors: Numbers,
  rows: Words,
  count: usize,
  region: usize,
  bytes: usize
): ActiveSet {
  const records = allocateList<usize>(count)
  for (let at: usize = 0; at < count; at++) records[at] = allRecords[rows[at]]
  const set = createSet(createCache(space, records, count, region, bytes), rows, diagonal, errors)
  set.fullRows = allocateList<usize>(count)
  for (let at: usize = 0; at < count; at++) set.fullRows[at] = at
  return set
}

export function currentBias(set: ActiveSet): f64 {
  return set.bias
}

/** Brings the slopes, m and M up to date. Call it after any change to the set's arrays from JavaScript. */
export function refresh(set: ActiveSet): void {
  for (let row: usize = 0; row < set.count; row++) set.refreshBases(row)
  set.measureViolation()
}

/**
 * Runs one round of decomposition: selects a working set of at most `size` rows, solves it by SMO, and queues
 * the changes of β. The round ends when no pair violates by more than `tolerance`, or after `maxSteps`. Returns
 * the steps taken.
 */
export function runRound(set: ActiveSet, size: usize, tolerance: f64, maxSteps: i32): i32 {
  const working = set.workingSet
  selectWorkingSet(set, working, size)
  const steps = solveWorkingSet(working, tolerance, maxSteps)
  set.queued = set.applied = 0
  for (let member: usize = 0; member < working.size; member++) {
    const row = working.members[member]
    if (set.beta[row] == working.startBeta[member]) continue
    set.enqueue(row, set.beta[row] - working.startBeta[member])
    set.refreshBases(row)
  }
  set.movedRows = <f64>set.queued
  return steps
}

/** Clears the scores, and queues every β that is not 0. */
export function queueAll(set: ActiveSet): void {
  memory.fill(set.scores.address, 0, set.count << 3)
  set.queued = set.applied = 0
  for (let row: usize = 0; row < set.count; row++) if (set.beta[row] != 0) set.enqueue(row, set.beta[row])
}

/**
 * Adds queued changes to the scores, scoreⱼ += Δβᵢ k(xᵢ, xⱼ), for a few milliseconds. The kernel rows that it
 * computes are cached if `keepRows` is set. Returns whether any changes are left.
 */
export function applyQueue(set: ActiveSet, keepRows: bool): bool {
  const cache = set.cache
  let cost: f64 = 0
  while (set.applied < set.queued) {
    if (cost > BATCH_COST / 2) return true
    const first = set.applied
    const count = min(cache.batchSize, set.queued - first)
    const batchRows = changetype<Words>(set.queue.address + (first << 2))
    cost += cache.addToScores(batchRows, set.changes.address + (first << 3), count, set.scores, keepRows)
    for (let at: usize = 0; at < count; at++) if (set.beta[batchRows[at]] == 0) cache.retire(batchRows[at])
    set.applied += count
  }
  set.measureViolation()
  return false
}

/**
 * Sums these rows' share of the objectives, from the running scores:
 *
 *     dual  = linear − quadratic / 2
 *     gap   = primal − dual, to which a row that meets its KKT condition adds nothing
 *     noise = √Σ (βᵢ errorᵢ)², the typical error of a score, since the errors of kernel values are independent
 */
export function sumObjectives(set: ActiveSet): void {
  const bias = set.bias
  const epsilon = set.epsilon
  let linear: f64 = 0
  let quadratic: f64 = 0
  let gap: f64 = 0
  let variance: f64 = 0
  for (let row: usize = 0; row < set.count; row++) {
    const beta = set.beta[row]
    const residual = set.targets[row] - set.scores[row] - bias
    const ridge = set.ridges[row]
    let loss: f64
    // Only the squared loss has a ridge, which is 1 / (2Cᵢ).
    if (ridge == 0)
      loss = fastMax(0, (residual - epsilon) * set.upper[row]) + fastMax(0, (residual + epsilon) * set.lower[row])
    else {
      const hasLoss = (residual > 0 ? set.upper[row] : set.lower[row]) != 0
      const slack = hasLoss ? fastMax(0, abs(residual) - epsilon) : 0
      loss = (slack * slack) / (2 * ridge)
      quadratic += ridge * beta * beta
      gap += (ridge * beta * beta) / 2
    }
    linear += set.targets[row] * beta - epsilon * abs(beta)
    quadratic += beta * set.scores[row]
    gap += loss - beta * residual + epsilon * abs(beta)
    variance += beta * beta * set.errors[row] * set.errors[row]
  }
  set.linear = linear
  set.quadratic = quadratic
  set.gap = gap
  set.noise = sqrt(variance)
}

/**
 * Finds the rows that shrinking must keep: rows that could be part of a violating pair, allowing for `slack`.
 * Their indexes and scores are stored in the full set's queue for `shrink`. Returns how many there are.
 */
export function listCandidates(set: ActiveSet, full: ActiveSet, slack: f64): usize {
  full.queued = 0
  for (let row: usize = 0; row < set.count; row++) {
    const score = set.scores[row]
    if (set.upBases[row] - score >= set.minLow - slack || set.lowBases[row] - score <= set.maxUp + slack)
      full.enqueue(set.fullRows[row], score)
  }
  return full.queued
}

/** Creates an active set of just the rows that `listCandidates` listed, stored side by side. */
export function shrink(full: ActiveSet): ActiveSet {
  const count = full.queued
  const fullRows = allocateList<usize>(count)
  memory.copy(fullRows.address, full.queue.address, count << 2)
  const set = createSet(createShrunkenCache(full.cache, fullRows, count), fullRows, full.diagonal, full.errors)
  set.epsilon = full.epsilon
  set.keepsSideSums = full.keepsSideSums
  for (let row: usize = 0; row < count; row++) {
    set.beta[row] = full.beta[fullRows[row]]
    set.lower[row] = full.lower[fullRows[row]]
    set.upper[row] = full.upper[fullRows[row]]
    set.targets[row] = full.targets[fullRows[row]]
    set.ridges[row] = full.ridges[fullRows[row]]
    set.scores[row] = full.changes[row]
  }
  refresh(set)
  return set
}

/** Copies a shrunken set's β back to the full set, and restores the full set's cache memory. */
export function unshrink(set: ActiveSet, full: ActiveSet): void {
  for (let row: usize = 0; row < set.count; row++) full.beta[set.fullRows[row]] = set.beta[row]
  full.cache.limitTo(full.cache.end - full.cache.start)
}
