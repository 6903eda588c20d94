// What the user may ask to be done with a column. Each of a column's transforms adds prepared columns of its own.
import { z } from 'zod'
import type { ColumnType } from '../table/table'
import { isTermKind, termKinds } from './terms'

export const DEFAULT_KNOTS = 9
export const MAX_KNOTS = 100

const knotsError = `Ramps need a whole number of knots, from 2 to ${MAX_KNOTS}.`
const column = z.string()
const levelList = (error: string): z.ZodArray<z.ZodString> => z.array(z.string()).min(2, { error })
const areDistinct = (names: string[]): boolean => new Set(names).size === names.length

const transformSchema = z.discriminatedUnion('kind', [
  z.object({
    column,
    kind: z.enum([
      'value',
      'log',
      'clip',
      'rank',
      'gaps',
      'trend',
      'weekday',
      'month',
      'hour',
      'levels',
      'means',
      ...termKinds,
      'odds'
    ])
  }),
  z.object({
    column,
    kind: z.literal('ramps'),
    knots: z
      .number()
      .int({ error: knotsError })
      .min(2, { error: knotsError })
      .max(MAX_KNOTS, { error: knotsError })
  }),
  z.object({
    column,
    kind: z.literal('merge'),
    groups: z
      .array(levelList('Merging needs two or more levels.'))
      .min(1)
      .refine((groups) => areDistinct(groups.flat()), { error: 'A level can be merged only once.' })
  }),
  z.object({
    column,
    kind: z.literal('order'),
    levels: levelList('An order needs two or more levels.').refine(areDistinct, {
      error: 'An order cannot list a level twice.'
    })
  })
])

export const transformsSchema = z
  .array(transformSchema)
  .refine((all) => areDistinct(all.map(({ column, kind }) => `${kind} ${column}`)), {
    error: 'A column cannot have the same transform twice.'
  })

export type Transform = z.infer<typeof transformSchema>
export type TransformKind = Transform['kind']

/** The column types that each transform accepts. A feature's prepared columns come in the order of these keys. */
export const transformTypes: Record<TransformKind, ColumnType[]> = {
  value: ['number'],
  trend: ['date'],
  log: ['number'],
  clip: ['number'],
  rank: ['number', 'date'],
  ramps: ['number', 'date'],
  weekday: ['date'],
  month: ['date'],
  hour: ['date'],
  gaps: ['number', 'date'],
  levels: ['category', 'text', 'number'],
  merge: ['category', 'text'],
  order: ['category', 'text'],
  means: ['category', 'text', 'number'],
  words: ['text', 'category'],
  pairs: ['text', 'category'],
  letters: ['text', 'category'],
  odds: ['text', 'category']
}

export const transformKinds = Object.keys(transformTypes) as TransformKind[]

export function suits({ kind }: Pick<Transform, 'kind'>, type: ColumnType): boolean {
  return transformTypes[kind].includes(type)
}

/** Groups transforms by their column, in one fixed order however they were listed. */
export function transformsByColumn(all: Transform[]): Map<string, Transform[]> {
  const rankOf = ({ kind }: Transform): number => transformKinds.indexOf(kind)
  const sorted = all.toSorted((a, b) => rankOf(a) - rankOf(b))
  return Map.groupBy(sorted, ({ column }) => column)
}

/** The default transform for each column type. */
export const usualTransforms = { number: 'value', date: 'trend', category: 'levels', text: 'levels' } as const

/**
 * Replaces all the transforms of the columns that `replacements` name. The result is sorted, so that it can be
 * compared.
 */
export function replaceTransforms(all: Transform[], replacements: Transform[]): Transform[] {
  const replacedColumns = new Set(replacements.map(({ column }) => column))
  const kept = all.filter(({ column }) => !replacedColumns.has(column))
  const byColumn = transformsByColumn([...kept, ...replacements])
  return [...byColumn.keys()].sort().flatMap((name) => byColumn.get(name) ?? [])
}

/** True for the transforms that read a number as a category. */
export function makesCategory(kind: TransformKind): boolean {
  return kind === 'levels' || kind === 'means'
}

/** True for the transforms that belong to a column that is read as free text. */
export function isForText(kind: TransformKind): boolean {
  return isTermKind(kind) || kind === 'odds'
}
