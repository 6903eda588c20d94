// The transforms of a category: what each learns from the training rows, and its prepared columns.
import { quantilesOf } from '../numeric/statistics'
import { MISSING, type LevelColumn } from '../table/table'
import { type Departure, levelDeparture } from './departure'
import type { Expression } from './expression'
import { type Encoding, type FeatureChoices, type Scaled, type Scaling, UNSCALED } from './feature-kind'
import { scaleFor } from './scaling'
import { levelNames, type LevelSource, offsetsOf, UNSEEN } from './source-column'
import { fitTargetMeans, type TargetMeans } from './target-means'

export type FittedLevelTransform =
  | { kind: 'levels' }
  | { kind: 'merge'; groups: string[][] }
  /** A level's place from 1. A gap, or a level that is not listed, takes the training rows' median place. */
  | ({ kind: 'order'; levels: string[]; median: number } & Scaled)
  | { kind: 'means'; responses: TargetMeans[] }
  | Departure

function fitOrder(
  column: LevelColumn,
  rows: Int32Array,
  levels: string[],
  scaling: Scaling
): FittedLevelTransform {
  const placeOf = new Map(levels.map((level, at) => [level, at + 1]))
  const byCode = column.levels.map((level) => placeOf.get(level))
  const places = Float64Array.from(rows, (row) => byCode[column.codes[row]] ?? NaN)
  const listed = places.filter((place) => place > 0)
  const median = listed.length > 0 ? quantilesOf(listed, [0.5])[0] : 1
  const { shift, scale } = scaleFor(
    places.map((place) => place || median),
    scaling
  )
  return { kind: 'order', levels, median, shift, scale }
}

export function fitLevelTransforms(
  column: LevelColumn,
  rows: Int32Array,
  source: LevelSource,
  { transforms, scaling, responses }: FeatureChoices
): FittedLevelTransform[] {
  return transforms.map((transform) => {
    switch (transform.kind) {
      case 'merge':
        return { kind: 'merge', groups: transform.groups }
      case 'order':
        return fitOrder(column, rows, transform.levels, scaling)
      case 'means': {
        const codeOf = new Map<string | null, number>(column.levels.map((level, code) => [level, code]))
        const codes = [...source.levels, ...source.pooled].map((level) => codeOf.get(level) ?? MISSING)
        return {
          kind: 'means',
          responses: responses().map((response) => fitTargetMeans(column, rows, response, codes, scaling))
        }
      }
      default:
        return { kind: 'levels' }
    }
  })
}

/** The 0/1 columns that the levels set, once those of each group count as one. */
export function mergedLevels(
  source: LevelSource,
  groups: string[][]
): { names: string[]; offsets: Map<string | null, number> } {
  const groupOf = new Map<string | null, string[]>(
    groups.flatMap((group) => group.map((level) => [level, group]))
  )
  const own = levelNames(source)
  const columns = new Map<string[] | number, number>()
  const offsets = new Map<string | null, number>()
  for (const [level, offset] of offsetsOf(source)) {
    const key = groupOf.get(level) ?? offset
    const column = columns.get(key) ?? columns.size
    columns.set(key, column)
    // A level that training lacks still goes with its group.
    for (const member of typeof key === 'number' ? [level] : key) offsets.set(member, column)
  }
  return {
    names: [...columns.keys()].map((key) => (typeof key === 'number' ? own[key] : key.join(' or '))),
    offsets
  }
}

export function levelEncodings(source: LevelSource, transform: FittedLevelTransform): Encoding[] {
  const lookUp = (values: Map<string | null, number>, otherwise: number): Expression => ({
    op: 'level',
    source,
    values,
    otherwise
  })
  const oneHot = (levels: string[], offsets: Map<string | null, number>): Encoding[] => [
    {
      names: levels.map((level) => `${source.name} = ${level}`),
      expression: lookUp(offsets, UNSEEN),
      ...UNSCALED,
      oneHot: true
    }
  ]
  switch (transform.kind) {
    case 'departure':
      return levelDeparture(source)
    case 'levels':
      return oneHot(levelNames(source), offsetsOf(source))
    case 'merge': {
      const { names, offsets } = mergedLevels(source, transform.groups)
      return oneHot(names, offsets)
    }
    case 'order': {
      const { levels, median, shift, scale } = transform
      const expression = lookUp(new Map(levels.map((level, at) => [level, at + 1])), median)
      return [{ names: [`${source.name}, in order`], expression, shift, scale, oneHot: false }]
    }
    case 'means':
      return transform.responses.map(({ name, prior, means, shift, scale }) => ({
        names: [`${source.name}, ${name}`],
        expression: lookUp(
          new Map([...source.levels, ...source.pooled].map((level, at) => [level, means[at]])),
          prior
        ),
        shift,
        scale,
        oneHot: false
      }))
  }
}
