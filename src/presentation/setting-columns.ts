// The settings as columns in a table of models, for the Compare tab, its export and the report.
import type { ModelFacts } from '#core/pipeline/facts'
import {
  settingsAffecting,
  applies,
  type FitSettings,
  replacedByNu,
  type SettingName,
  settingNames,
  settingTable
} from '#core/settings/settings'
import { tuningEffect } from '#core/settings/tuned'
import { kernelNames } from '#core/svm/kernel'
import type { Cell, Formula } from '#core/table/table'
import { lossOf, scalingNames } from './model'
import { formatNumber } from './numbers'
import { describeSelection } from './settings'
import { transformLines } from './transforms'

/** One setting as a column of a table of models. */
export interface SettingColumn {
  label: string
  /** The column's heading in an exported table. */
  name: string
  /** Returns a model's cell, which is null where the setting does not apply. */
  cellFor(model: ModelFacts): Cell
  /** Returns the full value, if the cell is only a summary. */
  detail?(model: ModelFacts): string
  /** True if the column is shown even when all the models agree on it. */
  main?: boolean
}

const MAX_TRANSFORMS_LISTED = 3

const yesOrNo = (yes: boolean): string => (yes ? 'yes' : 'no')

function appliesTo({ kernel, fittedTarget: { task }, settings }: ModelFacts, setting: SettingName): boolean {
  return applies(setting, kernel.kind, task) && replacedByNu(settings, task) !== setting
}

/** Unless `overrides` say otherwise, a column holds the setting's value, under its name in snake case. */
function columnFor(setting: SettingName, overrides: Partial<SettingColumn> = {}): SettingColumn {
  const valueIn = overrides.cellFor ?? (({ settings }: ModelFacts): Cell => cellOf(settings[setting]))
  return {
    label: settingTable[setting].label,
    name: snakeCase(setting),
    ...overrides,
    cellFor: (model) => (appliesTo(model, setting) ? valueIn(model) : null)
  }
}

function cellOf(value: FitSettings[SettingName]): Cell {
  if (typeof value === 'boolean') return yesOrNo(value)
  return value !== null && typeof value === 'object' ? JSON.stringify(value) : value
}

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

function describeFormula({ name, text }: Formula): string {
  const withoutEqualsSign = text.replace(/^\s*=?\s*/, '')
  return `${name} = ${withoutEqualsSign}`
}

const linesOfTransforms = ({ settings, features }: ModelFacts): string[] =>
  transformLines(settings.transforms, [settings.target, ...features.map(({ name }) => name)])

function summariseTransforms(model: ModelFacts): string | null {
  const lines = linesOfTransforms(model)
  if (lines.length === 0) return null
  const listed = lines.slice(0, MAX_TRANSFORMS_LISTED)
  if (lines.length > listed.length) listed.push(`and ${lines.length - listed.length} more`)
  return listed.join('; ')
}

function describeClassWeights({ settings: { classWeights } }: ModelFacts): string {
  if (!Array.isArray(classWeights)) return classWeights
  return classWeights.map(({ name, weight }) => `${name}=${weight}`).join(', ')
}

/** The settings whose columns come first, in order, each with its overrides for `columnFor`. */
const leadingColumns: { [Name in SettingName]?: Partial<SettingColumn> } = {
  kernel: { main: true, cellFor: ({ kernel }) => kernelNames[kernel.kind] },
  cost: { name: 'C', main: true },
  gamma: { main: true, cellFor: ({ kernel }) => ('gamma' in kernel ? kernel.gamma : null) },
  degree: {},
  coef0: { cellFor: ({ kernel }) => ('coef0' in kernel ? kernel.coef0 : null) },
  epsilon: {},
  nu: {},
  features: {
    main: true,
    cellFor: ({ features }) => features.length,
    detail: ({ features }) => features.map(({ name }) => name).join(', ')
  },
  transforms: {
    cellFor: summariseTransforms,
    detail: (model) => linesOfTransforms(model).join('; ')
  },
  select: { name: 'selection', cellFor: ({ settings: { select } }) => select && describeSelection(select) },
  scale: { name: 'scaling', cellFor: ({ settings }) => scalingNames[settings.scale] },
  classWeights: { cellFor: describeClassWeights },
  probability: { name: 'probabilities', cellFor: ({ hasProbabilities }) => yesOrNo(hasProbabilities) },
  loss: { cellFor: ({ settings }) => lossOf(settings) }
}

/**
 * The settings that get no ordinary column. The target and the split are shown separately, since they determine which
 * models are comparable. The costs and benefits of acting are also shown separately.
 */
const shownElsewhere: SettingName[] = [
  ...settingsAffecting('target', 'holdout', 'folds', 'worth'),
  'positive',
  'tuned',
  'refit'
]

const leadingNames = Object.keys(leadingColumns) as SettingName[]
const otherNames = settingNames.filter(
  (name) => !leadingNames.includes(name) && !shownElsewhere.includes(name)
)

export const settingColumns: SettingColumn[] = [
  ...leadingNames.map((name) => columnFor(name, leadingColumns[name])),
  ...otherNames.map((name) => columnFor(name)),
  {
    label: 'Formulas',
    name: 'formulas',
    cellFor: ({ formulas }) => formulas?.map(describeFormula).join('; ') ?? null
  },
  columnFor('tuned', { cellFor: ({ settings }) => yesOrNo(tuningEffect(settings) !== null) }),
  columnFor('refit', { name: 'refitted_on_all_rows' })
]

/**
 * Returns, for each model, whether its value differs from the majority value. If there is no majority, all count as
 * different.
 */
export function findDepartures(
  column: Pick<SettingColumn, 'cellFor' | 'detail'>,
  models: ModelFacts[]
): boolean[] {
  const fullValueIn = column.detail ?? column.cellFor
  // Compare numbers as displayed, because automatic values of γ can differ in digits that are never shown.
  const values = models
    .map((model) => fullValueIn(model))
    .map((value) => (typeof value === 'number' ? formatNumber(value) : value))
  const isMajority = (value: Cell): boolean =>
    values.filter((other) => other === value).length > values.length / 2
  return values.map((value) => !isMajority(value))
}
