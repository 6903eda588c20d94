// Finds the rows that violate the KKT conditions most (Joachims 1999).
import { ActiveSet } from './active-set'
import { held, numberAt, setNumber, setWord, wordAt } from './lanes'
import { Numbers } from './memory'
import { WorkingSet } from './smo'

/** The largest of sign × (base − score). */
export function extreme(set: ActiveSet, bases: Numbers, sign: f64): f64 {
  const from = bases.address, scores = set.scores.address
  const signs = f64x2.splat(sign)
  const whole = set.count & ~3
  let first = f64x2.splat(-Infinity), second = first
  for (let at: usize = 0; at < whole << 3; at += 32) {
    first = f64x2.pmax(first, f64x2.mul(signs, f64x2.sub(v128.load(from + at), v128.load(scores + at))))
    second = f64x2.pmax(second, f64x2.mul(signs, f64x2.sub(v128.load(from + at, 16), v128.load(scores + at, 16))))
  }
  first = f64x2.pmax(first, second)
  let best = max(f64x2.extract_lane(first, 0), f64x2.extract_lane(first, 1))
  for (let row = whole; row < set.count; row++) best = max(best, sign * (bases[row] - set.scores[row]))
  return best
}

/** Replaces the least of a heap of (key, row), whose least key comes first. */
@inline
function replaceLeast(keys: usize, rows: usize, size: usize, key: f64, row: usize): void {
  let at: usize = 0
  for (let child: usize = 1; child < size; child = 2 * at + 1) {
    child += <usize>(child + 1 < size) & <usize>(numberAt<f64>(keys, child + 1) < numberAt<f64>(keys, child))
    if (numberAt<f64>(keys, child) >= key) break
    setNumber<f64>(keys, at, numberAt<f64>(keys, child))
    setWord(rows, at, wordAt(rows, child))
    at = child
  }
  setNumber<f64>(keys, at, key)
  setWord(rows, at, row)
}

/**
 * Deals the rows out to an odd number of groups, and finds each group's largest sign × (base − score − limit).
 * That value's low 24 bits say in which turn its row was dealt.
 */
function groupWinners(set: ActiveSet, bases: usize, sign: f64, limit: f64, groups: usize, winners: usize): void {
  const signs = f64x2.splat(sign), limits = f64x2.splat(limit), bits = held(i64x2.splat(~0xffffff))
  const scores = set.scores.address, count = set.count
  memory.fill(winners, 0, (groups + 1) << 3)
  for (let first: usize = 0, turn: i64 = 0; first < count; first += groups, turn++) {
    const tags = i64x2.splat(turn), from = first << 3
    for (let at: usize = 0, end = min(groups, count - first) << 3; at < end; at += 16) {
      const key = f64x2.sub(f64x2.sub(v128.load(bases + from + at), v128.load(scores + from + at)), limits)
      const positive = f64x2.pmax(i64x2.splat(0), f64x2.mul(key, signs))
      v128.store(winners + at, f64x2.pmax(v128.or(v128.and(positive, bits), tags), v128.load(winners + at)))
    }
  }
}

/**
 * Adds up to `wanted` unmarked rows to the working set: those with high rises, or those with low falls.
 * The worst of all is among them; taking the rest from the groups' winners spares most of a sort.
 */
function addViolators(set: ActiveSet, working: WorkingSet, rising: bool, wanted: usize): void {
  const keys = working.room.address, winners = keys + ((wanted + 1) << 3), groups = (wanted << 1) | 1
  const rows = working.members.address + (working.size << 2)
  if (rising) groupWinners(set, set.riseBase.address, 1, set.lowestFall, groups, winners)
  else groupWinners(set, set.fallBase.address, -1, set.highestRise, groups, winners)
  const least: f64 = 1e-300
  for (let at: usize = 0; at < wanted; at++) setNumber<f64>(keys, at, least)
  for (let group: usize = 0; group < groups; group++) {
    const key = numberAt<f64>(winners, group)
    const row = group + groups * <usize>(reinterpret<i64>(key) & 0xffffff)
    if (key > numberAt<f64>(keys, 0) && !set.marks[row]) replaceLeast(keys, rows, wanted, key, row)
  }
  for (let at: usize = 0; at < wanted; at++) if (numberAt<f64>(keys, at) > least) enrol(set, working, wordAt(rows, at))
}

@inline
function enrol(set: ActiveSet, working: WorkingSet, row: usize): void {
  set.marks[row] = 1
  working.members[working.size++] = row
}

/** Keeps the newest free members, which stops rounds from undoing one another, and adds the worst violators. */
export function chooseMembers(set: ActiveSet, working: WorkingSet, size: usize): void {
  const members = working.members
  if (size >= set.count) {
    for (let row: usize = 0; row < set.count; row++) members[row] = row
    working.size = set.count
    return
  }
  let free: usize = 0
  for (let at: usize = 0; at < working.size; at++) if (set.isFree(members[at])) members[free++] = members[at]
  working.size = 0
  for (let at = free - min(free, size >> 1); at < free; at++) enrol(set, working, members[at])
  addViolators(set, working, true, (size - working.size) >> 1)
  addViolators(set, working, false, size - working.size)
  for (let at: usize = 0; at < working.size; at++) set.marks[members[at]] = 0
}
