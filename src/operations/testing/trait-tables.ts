// Tables of everyday kinds, each a random mix of the traits that have flattered a score or spoilt a model.
import { type Random, seededRandom, shuffle } from '#core/numeric/random'

const targetKinds = ['even', 'uneven', 'rare', 'number', 'amount', 'count'] as const
const structures = ['independent', 'season', 'walk', 'subjects', 'copies'] as const
const extras = ['leak', 'stores', 'postcode', 'sorted', 'e-mail', 'no-value code', 'limit', 'dash'] as const

export interface Traits {
  target: (typeof targetKinds)[number]
  structure: (typeof structures)[number]
  extras: (typeof extras)[number][]
}

export interface TraitTable {
  traits: Traits
  target: string
  /** The analyst's file, and a long file of new rows from the same source, as CSV. */
  known: string
  fresh: string
}

const FRESH_ROWS = 4000
const sigmoid = (z: number) => 1 / (1 + Math.exp(-z))
const day = (count: number) => new Date(Date.UTC(2019, 0, 1 + count)).toISOString().slice(0, 10)
const times = <Item>(length: number, make: (at: number) => Item) =>
  Array.from({ length }, (_, at) => make(at))

function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[Math.floor(random() * items.length)]
}

export function traitTable(seed: number): TraitTable {
  const random = seededRandom(seed, 'traits')
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  const traits: Traits = {
    target: pick(random, targetKinds),
    structure: pick(random, structures),
    extras: extras.filter(() => random() < 0.3)
  }
  const has = (extra: Traits['extras'][number]) => traits.extras.includes(extra)
  const { structure } = traits
  const isTimed = structure === 'season' || structure === 'walk'
  const rowCount = (traits.target === 'rare' ? 1500 : 600) + Math.floor(600 * random())
  const laterDays = Math.round(rowCount / 5)
  let level = 0
  const walk = times(rowCount + laterDays, () => (level += 0.06 * normal()))
  const stores = times(20 + Math.floor(15 * random()), () => 0.8 * normal())
  const postcodes = times(40, () => ({
    code: 10_001 + Math.floor(89_000 * random()),
    effect: 0.8 * normal()
  }))
  const rowsPerSubject = 3 + Math.floor(4 * random())

  function outcome(signal: number): { cell: string | number; happened: boolean } {
    const draw = (intercept: number) => random() < sigmoid(intercept + signal)
    const answer = (happened: boolean) => ({ cell: happened ? 'Y' : 'N', happened })
    if (traits.target === 'even') return answer(draw(0))
    if (traits.target === 'uneven') return answer(draw(-1.8))
    if (traits.target === 'rare') return answer(draw(-3.6))
    if (traits.target === 'number')
      return { cell: (200 + 30 * signal + 15 * normal()).toFixed(2), happened: false }
    if (traits.target === 'count')
      return { cell: times(8, () => draw(-1)).filter(Boolean).length, happened: false }
    const happened = draw(-1.2)
    return { cell: happened ? (100 + 200 * random()).toFixed(2) : 0, happened }
  }

  const newSubject = () => ({ traits: times(4, normal), effect: 1.5 * normal() })

  /**
   * `subject` numbers the subject of the row, and `time` its day. Only a known row can show what followed its outcome.
   */
  function row(subject: { number: number } & ReturnType<typeof newSubject>, time: number, isKnown: boolean) {
    const measured =
      structure === 'subjects' ? subject.traits.map((x) => x + 0.1 * normal()) : times(4, normal)
    const store = Math.floor(stores.length * random())
    const postcode = pick(random, postcodes)
    const mileage = Math.floor(300_000 * random())
    const dose = Math.exp(3 + normal())
    const owed = random() < 0.5 ? 0 : 500 + Math.round(4000 * random())
    const signal =
      0.8 * measured[0] -
      0.5 * measured[1] +
      (structure === 'subjects' ? subject.effect : 0) +
      (structure === 'walk' ? walk[time] : 0) +
      (structure === 'season' ? (time % 7 < 2 ? 1 : -0.4) + time / rowCount : 0) +
      (has('stores') ? stores[store] : 0) +
      (has('postcode') ? postcode.effect : 0) +
      (has('sorted') ? 1 - mileage / 150_000 : 0) +
      (has('limit') ? 0.5 * (Math.log(dose) - 3) : 0) +
      (has('dash') ? owed / 3000 - 0.4 : 0)
    const { cell, happened } = outcome(signal)
    const hasNoValue = isKnown && has('no-value code') && traits.target === 'number' && random() < 0.04
    const cells = {
      ...(has('sorted') && { mileage }),
      ...(isTimed && { day: day(time) }),
      ...(structure === 'subjects' && { subject: `F${subject.number}` }),
      ...Object.fromEntries(measured.map((value, at) => [`measure ${at}`, value.toFixed(4)])),
      ...(has('stores') && { store: `S${store}` }),
      ...(has('postcode') && { postcode: postcode.code }),
      ...(has('e-mail') && { address: `p${Math.floor(60 * random())}@example.com` }),
      ...(has('limit') && { dose: dose > 120 ? '>120' : dose.toFixed(1) }),
      ...(has('dash') && {
        owed: owed ? `"${owed.toLocaleString('en-US', { minimumFractionDigits: 2 })}"` : '-'
      }),
      ...(has('leak') && { reason: isKnown && happened ? pick(random, ['price', 'moved', 'service']) : '' }),
      target: hasNoValue ? -999 : cell
    }
    return { mileage, cells: Object.values(cells) }
  }

  const subjects = times(Math.ceil(rowCount / rowsPerSubject), (number) => ({ number, ...newSubject() }))
  let known = times(rowCount, (at) => row(subjects[at % subjects.length], at, true))
  if (structure === 'copies')
    known = shuffle(
      times(rowCount, (at) => known[at >> 1]),
      random
    )
  if (has('sorted') && !isTimed) known.sort((a, b) => a.mileage - b.mileage)
  const fresh = times(FRESH_ROWS, (at) =>
    row({ number: rowCount + at, ...newSubject() }, rowCount + (at % laterDays), false)
  )

  const names = times(known[0].cells.length, (place) => `${pick(random, ['k', 'v', 'col_'])}${place + 1}`)
  const csv = (rows: typeof known) =>
    [names, ...rows.map(({ cells }) => cells)].map((cells) => cells.join()).join('\n')
  return { traits, target: names[names.length - 1], known: csv(known), fresh: csv(fresh) }
}
