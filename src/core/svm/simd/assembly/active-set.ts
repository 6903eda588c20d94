// The rows that SMO is still moving, with their part of the program in program.ts.
//
// Row i's gradient is targetᵢ − ridgeᵢ βᵢ − scoreᵢ. Its "rise" is what the objective gains as βᵢ grows, its "fall"
// what it loses as βᵢ shrinks; a bound makes them infinite. At the optimum no rise exceeds any fall.
import { BATCH_COST, KernelCache, createCache, createNarrowCache } from './kernel-cache'
import { larger } from './lanes'
import { Bytes, Numbers, Words, create, list } from './memory'
import { chooseMembers, extreme } from './select'
import { MAX_WORKING_SET, WorkingSet, createWorkingSet, optimise } from './smo'
import { Space } from './space'

/** Of an interval, or its one finite end. */
@inline
function middle(low: f64, high: f64): f64 {
  return low == -Infinity ? high : high == Infinity ? low : (low + high) / 2
}

@unmanaged
export class ActiveSet {
  // TypeScript reads these: first the f64s of `readings`, then the addresses of `Columns`.
  highestRise: f64
  lowestFall: f64
  /** What the latest round added to the objective, how many rows it moved, and its last step. */
  gain: f64
  moved: f64
  raised: f64
  lowered: f64
  unclipped: f64
  /** Set by `sumUp`. */
  linear: f64
  quadratic: f64
  gap: f64
  noise: f64
  epsilon: f64
  /** If not 0, steps keep the sum of each sign of β, and ε is the multiplier of that: see nu.ts. */
  sided: f64

  beta: Numbers
  lower: Numbers
  upper: Numbers
  targets: Numbers
  scores: Numbers
  /** What the squared loss adds to k(x, x). The scores and the kernel rows leave it out. */
  ridges: Numbers
  /** Each row's place in the whole set. */
  places: Words

  count: usize
  cache: KernelCache
  /** k(x, x), and the typical error of the row's kernel values. */
  diagonal: Numbers
  errors: Numbers
  /** rise + score and fall + score, which change only when β does. */
  riseBase: Numbers
  fallBase: Numbers
  workingSet: WorkingSet
  marks: Bytes
  /** Changes of β that the scores do not hold yet. */
  queue: Words
  changes: Numbers
  queued: usize
  applied: usize

  @inline get bias(): f64 {
    return middle(this.highestRise, this.lowestFall)
  }

  /** Rise minus gradient: the slope of −ε|β| above β. */
  @inline riseOffset(row: usize): f64 {
    return this.beta[row] >= this.upper[row] ? -Infinity : this.beta[row] < 0 ? this.epsilon : -this.epsilon
  }

  /** Fall minus gradient: the slope of −ε|β| below β. */
  @inline fallOffset(row: usize): f64 {
    return this.beta[row] <= this.lower[row] ? Infinity : this.beta[row] > 0 ? -this.epsilon : this.epsilon
  }

  @inline isFree(row: usize): bool {
    return this.beta[row] != 0 && this.beta[row] > this.lower[row] && this.beta[row] < this.upper[row]
  }

  /** The gradient plus the score. */
  @inline gradientBase(row: usize): f64 {
    return this.targets[row] - this.ridges[row] * this.beta[row]
  }

  @inline refreshBases(row: usize): void {
    const base = this.gradientBase(row)
    this.riseBase[row] = base + this.riseOffset(row)
    this.fallBase[row] = base + this.fallOffset(row)
  }

  @inline enqueue(row: usize, change: f64): void {
    this.queue[this.queued] = row
    this.changes[this.queued++] = change
  }

  /** Sets ε so that both sides ask for the same bias. The violation of all pairs is then that of the worse side. */
  alignSides(): void {
    let riseAbove = -Infinity, fallAbove = Infinity, riseBelow = -Infinity, fallBelow = Infinity
    for (let row: usize = 0; row < this.count; row++) {
      const beta = this.beta[row], gradient = this.targets[row] - this.scores[row]
      const rise = select<f64>(gradient, -Infinity, beta < this.upper[row])
      const fall = select<f64>(gradient, Infinity, beta > this.lower[row])
      if (beta < 0) riseBelow = larger(riseBelow, rise)
      else riseAbove = larger(riseAbove, rise)
      if (beta > 0) fallAbove = -larger(-fallAbove, -fall)
      else fallBelow = -larger(-fallBelow, -fall)
    }
    const epsilon = (middle(riseAbove, fallAbove) - middle(riseBelow, fallBelow)) / 2
    if (isFinite(epsilon)) this.epsilon = epsilon
    for (let row: usize = 0; row < this.count; row++) this.refreshBases(row)
  }

  measure(): void {
    if (this.sided) this.alignSides()
    this.highestRise = extreme(this, this.riseBase, 1)
    this.lowestFall = -extreme(this, this.fallBase, -1)
  }
}

function createSet(cache: KernelCache, places: Words, diagonal: Numbers, errors: Numbers): ActiveSet {
  const set = create<ActiveSet>(), count = cache.count
  set.count = count
  set.cache = cache
  set.places = places
  set.beta = list<f64>(count)
  set.lower = list<f64>(count)
  set.upper = list<f64>(count)
  set.targets = list<f64>(count)
  set.scores = list<f64>(count)
  set.ridges = list<f64>(count)
  set.diagonal = picked(diagonal, places, count)
  set.errors = picked(errors, places, count)
  set.riseBase = list<f64>(count)
  set.fallBase = list<f64>(count)
  // Vector code reads one row too many, which must never look like a violator.
  set.riseBase[count] = -Infinity
  set.fallBase[count] = Infinity
  set.marks = list<u8>(count)
  set.queue = list<usize>(count)
  set.changes = list<f64>(count)
  set.workingSet = createWorkingSet(set, min(count, MAX_WORKING_SET))
  return set
}

function picked(from: Numbers, places: Words, count: usize): Numbers {
  const values = list<f64>(count)
  for (let at: usize = 0; at < count; at++) values[at] = from[places[at]]
  return values
}

/** The whole set of one machine: the listed rows of some packed records. Its kernel rows go in the region. */
export function createActiveSet(
  space: Space, allRecords: Words, diagonal: Numbers, errors: Numbers, rows: Words, count: usize, region: usize, bytes: usize
): ActiveSet {
  const records = list<usize>(count)
  for (let at: usize = 0; at < count; at++) records[at] = allRecords[rows[at]]
  const set = createSet(createCache(space, records, count, region, bytes), rows, diagonal, errors)
  set.places = list<usize>(count)
  for (let at: usize = 0; at < count; at++) set.places[at] = at
  return set
}

export function biasOf(set: ActiveSet): f64 {
  return set.bias
}

/** Call after any change to the columns from outside. */
export function refresh(set: ActiveSet): void {
  for (let row: usize = 0; row < set.count; row++) set.refreshBases(row)
  set.measure()
}

/** Picks a working set, optimises it pair by pair, and queues the changes. Returns the steps taken. */
export function round(set: ActiveSet, size: usize, tolerance: f64, maxSteps: i32): i32 {
  const working = set.workingSet
  chooseMembers(set, working, size)
  const steps = optimise(working, tolerance, maxSteps)
  set.queued = set.applied = 0
  for (let member: usize = 0; member < working.size; member++) {
    const row = working.members[member]
    if (set.beta[row] == working.before[member]) continue
    set.enqueue(row, set.beta[row] - working.before[member])
    set.refreshBases(row)
  }
  set.moved = <f64>set.queued
  return steps
}

/** Clears the scores, and queues every β that is not 0. */
export function queueAll(set: ActiveSet): void {
  memory.fill(set.scores.address, 0, set.count << 3)
  set.queued = set.applied = 0
  for (let row: usize = 0; row < set.count; row++) if (set.beta[row] != 0) set.enqueue(row, set.beta[row])
}

/** Adds queued changes to the scores for a few milliseconds. Returns whether any are left. */
export function applyQueue(set: ActiveSet, keepRows: bool): bool {
  const cache = set.cache
  for (let cost: f64 = 0; set.applied < set.queued; ) {
    if (cost > BATCH_COST / 2) return true
    const first = set.applied, count = min(cache.batchSize, set.queued - first)
    const listed = changetype<Words>(set.queue.address + (first << 2))
    cost += cache.add(listed, set.changes.address + (first << 3), count, set.scores, keepRows)
    for (let at: usize = 0; at < count; at++) if (set.beta[listed[at]] == 0) cache.retire(listed[at])
    set.applied += count
  }
  set.measure()
  return false
}

/**
 * These rows' share of the dual objective, linear − quadratic / 2, and of primal − dual by the running
 * scores. A row that meets its KKT case adds nothing to the gap. The errors of kernel values are
 * independent, so a score's noise is their root sum of squares.
 */
export function sumUp(set: ActiveSet): void {
  const bias = set.bias, epsilon = set.epsilon
  let linear: f64 = 0, quadratic: f64 = 0, gap: f64 = 0, variance: f64 = 0
  for (let row: usize = 0; row < set.count; row++) {
    const beta = set.beta[row], residual = set.targets[row] - set.scores[row] - bias
    const ridge = set.ridges[row]
    let loss: f64
    if (ridge == 0) loss = larger(0, (residual - epsilon) * set.upper[row]) + larger(0, (residual + epsilon) * set.lower[row])
    else {
      const hasLoss = (residual > 0 ? set.upper[row] : set.lower[row]) != 0
      const slack = hasLoss ? larger(0, abs(residual) - epsilon) : 0
      loss = slack * slack / (2 * ridge)
      quadratic += ridge * beta * beta
      gap += ridge * beta * beta / 2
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
 * Finds the rows that could be part of a violating pair, or are within `slack` of it. Their places and
 * scores wait in the whole set's queue for `narrow`. Returns how many.
 */
export function listContenders(set: ActiveSet, whole: ActiveSet, slack: f64): usize {
  whole.queued = 0
  for (let row: usize = 0; row < set.count; row++) {
    const score = set.scores[row]
    if (set.riseBase[row] - score >= set.lowestFall - slack || set.fallBase[row] - score <= set.highestRise + slack)
      whole.enqueue(set.places[row], score)
  }
  return whole.queued
}

/** A set of the listed contenders alone, side by side. */
export function narrow(whole: ActiveSet): ActiveSet {
  const count = whole.queued, places = list<usize>(count)
  memory.copy(places.address, whole.queue.address, count << 2)
  const set = createSet(createNarrowCache(whole.cache, places, count), places, whole.diagonal, whole.errors)
  set.epsilon = whole.epsilon
  set.sided = whole.sided
  for (let row: usize = 0; row < count; row++) {
    set.beta[row] = whole.beta[places[row]]
    set.lower[row] = whole.lower[places[row]]
    set.upper[row] = whole.upper[places[row]]
    set.targets[row] = whole.targets[places[row]]
    set.ridges[row] = whole.ridges[places[row]]
    set.scores[row] = whole.changes[row]
  }
  refresh(set)
  return set
}

/** Hands a narrow set's β and memory back. */
export function widen(set: ActiveSet, whole: ActiveSet): void {
  for (let row: usize = 0; row < set.count; row++) whole.beta[set.places[row]] = set.beta[row]
  whole.cache.confine(whole.cache.end - whole.cache.start)
}
