// Working set selection: finds the rows that violate the KKT conditions most (Joachims 1999). The terms are
// explained in active-set.ts.
import { ActiveSet } from './active-set'
import { inRegister, numberAt, setNumber, setWord, wordAt } from './lanes'
import { Numbers } from './memory'
import { WorkingSet } from './smo'

/** The low bits of a group's largest violation store the position of its row within the group (its "turn"). */
const TURN_MASK = 0xffffff

/** Returns the largest sign × (base − score). That is m for the up bases and +1, and −M for the low bases and −1. */
export function largestSlope(set: ActiveSet, bases: Numbers, sign: f64): f64 {
  const baseAddress = bases.address
  const scores = set.scores.address
  const signs = f64x2.splat(sign)
  const vectorRows = set.count & ~3
  let first = f64x2.splat(-Infinity)
  let second = first
  for (let offset: usize = 0; offset < vectorRows << 3; offset += 32) {
    first = f64x2.pmax(first, f64x2.mul(signs, f64x2.sub(v128.load(baseAddress + offset), v128.load(scores + offset))))
    second = f64x2.pmax(
      second,
      f64x2.mul(signs, f64x2.sub(v128.load(baseAddress + offset, 16), v128.load(scores + offset, 16)))
    )
  }
  first = f64x2.pmax(first, second)
  let best = max(f64x2.extract_lane(first, 0), f64x2.extract_lane(first, 1))
  for (let row = vectorRows; row < set.count; row++) best = max(best, sign * (bases[row] - set.scores[row]))
  return best
}

/** Puts (key, row) in place of the smallest entry of a binary min-heap, which has `size` entries in two arrays. */
@inline
function replaceSmallest(keys: usize, rows: usize, size: usize, key: f64, row: usize): void {
  let parent: usize = 0
  for (let child: usize = 1; child < size; child = 2 * parent + 1) {
    // This steps to the smaller child without a branch, which would be mispredicted half of the time.
    child += (<usize>(child + 1 < size)) & (<usize>(numberAt<f64>(keys, child + 1) < numberAt<f64>(keys, child)))
    if (numberAt<f64>(keys, child) >= key) break
    setNumber<f64>(keys, parent, numberAt<f64>(keys, child))
    setWord(rows, parent, wordAt(rows, child))
    parent = child
  }
  setNumber<f64>(keys, parent, key)
  setWord(rows, parent, row)
}

/**
 * Assigns row r to group r mod `groups`, and writes each group's largest violation into `winners`. A row's
 * violation is sign × (base − score − limit), or 0 if that is negative. The number of groups is odd.
 */
function findGroupWinners(set: ActiveSet, bases: usize, sign: f64, limit: f64, groups: usize, winners: usize): void {
  const signs = f64x2.splat(sign)
  const limits = f64x2.splat(limit)
  const bits = inRegister(i64x2.splat(~TURN_MASK))
  const scores = set.scores.address
  const count = set.count
  memory.fill(winners, 0, (groups + 1) << 3)
  for (let first: usize = 0, turn: i64 = 0; first < count; first += groups, turn++) {
    const tags = i64x2.splat(turn)
    const from = first << 3
    for (let offset: usize = 0, end = min(groups, count - first) << 3; offset < end; offset += 16) {
      const key = f64x2.sub(f64x2.sub(v128.load(bases + from + offset), v128.load(scores + from + offset)), limits)
      const violation = f64x2.pmax(i64x2.splat(0), f64x2.mul(key, signs))
      v128.store(winners + offset, f64x2.pmax(v128.or(v128.and(violation, bits), tags), v128.load(winners + offset)))
    }
  }
}

/**
 * Adds up to `wanted` further rows to the working set: the rows of I_up whose slope is furthest above M if
 * `fromUp` is set, and otherwise the rows of I_low whose slope is furthest below m. Only the worst violator of
 * each group is considered, which avoids a full sort and still finds the worst violator overall.
 */
function addViolators(set: ActiveSet, working: WorkingSet, fromUp: bool, wanted: usize): void {
  // The best candidates so far form a min-heap, whose rows lie just past the members.
  const keys = working.scratch.address
  const winners = keys + ((wanted + 1) << 3)
  const groups = (wanted << 1) | 1
  const rows = working.members.address + (working.size << 2)
  if (fromUp) findGroupWinners(set, set.upBases.address, 1, set.minLow, groups, winners)
  else findGroupWinners(set, set.lowBases.address, -1, set.maxUp, groups, winners)
  // The key of a row with no violation is just its turn in the low bits. Read as an f64, that is smaller than
  // this value.
  const noKey: f64 = 1e-300
  for (let at: usize = 0; at < wanted; at++) setNumber<f64>(keys, at, noKey)
  for (let group: usize = 0; group < groups; group++) {
    const key = numberAt<f64>(winners, group)
    const row = group + groups * <usize>(reinterpret<i64>(key) & TURN_MASK)
    if (key > numberAt<f64>(keys, 0) && !set.isSelected[row]) replaceSmallest(keys, rows, wanted, key, row)
  }
  for (let at: usize = 0; at < wanted; at++)
    if (numberAt<f64>(keys, at) > noKey) addMember(set, working, wordAt(rows, at))
}

@inline
function addMember(set: ActiveSet, working: WorkingSet, row: usize): void {
  set.isSelected[row] = 1
  working.members[working.size++] = row
}

/**
 * Selects a working set of at most `size` rows. Up to half are the newest free members of the previous working
 * set, which stops rounds from undoing one another. The rest are the worst violators, from I_up and I_low in
 * equal numbers.
 */
export function selectWorkingSet(set: ActiveSet, working: WorkingSet, size: usize): void {
  const members = working.members
  if (size >= set.count) {
    for (let row: usize = 0; row < set.count; row++) members[row] = row
    working.size = set.count
    return
  }
  let freeCount: usize = 0
  for (let at: usize = 0; at < working.size; at++) if (set.isFree(members[at])) members[freeCount++] = members[at]
  working.size = 0
  for (let at = freeCount - min(freeCount, size >> 1); at < freeCount; at++) addMember(set, working, members[at])
  addViolators(set, working, true, (size - working.size) >> 1)
  addViolators(set, working, false, size - working.size)
  for (let at: usize = 0; at < working.size; at++) set.isSelected[members[at]] = 0
}
