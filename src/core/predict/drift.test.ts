import { expect, test } from 'vitest'
import { describeDrift } from '#presentation/predictions'
import { fitPreparation } from '../features/preparation'
import { type Random, seededRandom } from '../numeric/random'
import { tableOf } from '../pipeline/testing/tables'
import { allRows } from '../table/table'
import { DriftMonitor } from './drift'

type Draw = (random: Random) => number | string | null

function driftBetween(before: Draw, after: Draw, rows: number, seed = 1) {
  const random = seededRandom(seed)
  const tableFrom = (draw: Draw, length: number) => tableOf({ x: Array.from({ length }, () => draw(random)) })
  const monitor = new DriftMonitor(
    fitPreparation(tableFrom(before, 400), allRows(400), {
      features: ['x'],
      scale: 'standard',
      transforms: []
    }).features,
    400
  )
  monitor.add(tableFrom(after, rows).columns)
  return monitor.drift().map((drift) => describeDrift(drift))
}

const smooth: Draw = (random) => random()
const flag =
  (share: number): Draw =>
  (random) =>
    random() < share ? 1 : 0
const levels =
  (count: number): Draw =>
  (random) =>
    `level ${Math.floor(count * random())}`

test.each([
  ['smooth numbers', smooth],
  ['a flag, whose deciles are tied', flag(0.25)],
  ['three levels', levels(3)],
  ['sixty levels', levels(60)]
])('%s from the training distribution raise no alarm', (_, draw) => {
  const alarms = [1, 10, 200, 3000].flatMap((rows) =>
    [1, 2, 3, 4, 5, 6, 7, 8].flatMap((seed) => driftBetween(draw, draw, rows, seed))
  )
  expect(alarms).toEqual([])
})

test.each<[Draw, Draw, RegExp]>([
  [smooth, (random) => 10 + random(), /^100% are above [\d.]+, against none in training$/],
  [smooth, (random) => random() ** 3, /are below/],
  [flag(0.25), flag(0.7), /^(6|7)\d% are above 0, against at most 30% in training$/],
  [smooth, (random) => (random() < 0.5 ? null : random()), /are missing, against 0%/],
  [levels(3), levels(1), /^100% are “level 0”, against 3\d%/],
  [levels(60), levels(25), /are “level \d+”/],
  [levels(3), levels(6), /levels that training never saw/]
])('a real shift is described (%#)', (before, after, words) => {
  expect(driftBetween(before, after, 300)).toEqual([expect.stringMatching(words)])
})
