// The transforms of a category: what each learns from the training rows, and its prepared columns.
import { quantilesOf } from '../numeric/statistics'
import { MISSING, type LevelColumn } from '../table/table'
import { type Departure, levelDeparture } from './departure'
import type { Expression } from './expression'
import {
  type Encoding,
  type FeatureChoices,
  type ShiftAndScale,
  type Scaling,
  UNSCALED
} from './feature-kind'
import { scaleFor } from './scaling'
import { levelNames, type LevelSource, offsetsOf, UNSEEN } from './source-column'
import { fitTargetMeans, type TargetMeans } from './target-means'

export type FittedLevelTransform =
  | { kind: 'levels' }
  | { kind: 'merge'; groups: string[][] }
  /**
   * A level becomes its position in the list, counted from 1. A missing or unlisted level gets the median position in
   * training.
   */
  | ({ kind: 'order'; levels: string[]; median: number } & ShiftAndScale)
  | { kind: 'means'; responses: TargetMeans[] }
  | Departure

function positionsByLevel(levels: string[]): Map<string | null, number> {
  return new Map(levels.map((level, index) => [level, index + 1]))
}

function fitOrder(
  column: LevelColumn,
  rows: Int32Array,
  levels: string[],
  scaling: Scaling
): FittedLevelTransform {
  const byLevel = positionsByLevel(levels)
  const byCode = column.levels.map((level) => byLevel.get(level))
  const positions = Float64Array.from(rows, (row) => byCode[column.codes[row]] ?? NaN)
  const listed = positions.filter((position) => !Number.isNaN(position))
  const median = listed.length > 0 ? quantilesOf(listed, [0.5])[0] : 1
  const filled = positions.map((position) => (Number.isNaN(position) ? median : position))
  const { shift, scale } = scaleFor(filled, scaling)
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
          responses: responses().map((response) => fitTargetMeans({ column, rows, response }, codes, scaling))
        }
      }
      default:
        return { kind: 'levels' }
    }
  })
}

/**
 * Lays out the one-hot columns after merging each group of levels. `unmergedNames` are the column names before merging.
 */
export function mergeLevels(
  source: LevelSource,
  groups: string[][],
  unmergedNames: string[]
): { names: string[]; offsets: Map<string | null, number> } {
  const groupByLevel = new Map<string | null, string[]>(
    groups.flatMap((group) => group.map((level) => [level, group]))
  )
  const names: string[] = []
  const offsets = new Map<string | null, number>()
  // The key is either a group, or the offset before merging of a level that is in no group.
  const newOffsets = new Map<string[] | number, number>()
  for (const [level, unmergedOffset] of offsetsOf(source)) {
    const group = groupByLevel.get(level)
    let offset = newOffsets.get(group ?? unmergedOffset)
    if (offset === undefined) {
      offset = names.length
      newOffsets.set(group ?? unmergedOffset, offset)
      names.push(group ? group.join(' or ') : unmergedNames[unmergedOffset])
    }
    // Every member of a group gets its offset, including levels that did not occur in training.
    for (const member of group ?? [level]) offsets.set(member, offset)
  }
  return { names, offsets }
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
      const { names, offsets } = mergeLevels(source, transform.groups, levelNames(source))
      return oneHot(names, offsets)
    }
    case 'order': {
      const { levels, median, shift, scale } = transform
      const expression = lookUp(positionsByLevel(levels), median)
      return [{ names: [`${source.name}, in order`], expression, shift, scale, oneHot: false }]
    }
    case 'means': {
      const levels = [...source.levels, ...source.pooled]
      return transform.responses.map(({ name, prior, means, shift, scale }) => {
        const expression = lookUp(new Map(levels.map((level, index) => [level, means[index]])), prior)
        return { names: [`${source.name}, ${name}`], expression, shift, scale, oneHot: false }
      })
    }
  }
}
