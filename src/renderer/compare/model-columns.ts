// The columns of the table of saved models.
import type { ModelSummary } from '#contract/models'
import { type Evaluation, type TestSet, testSets } from '#core/evaluate/evaluation'
import { counted, formatCount } from '#core/phrases'
import { goalOf } from '#core/settings/goal'
import { compareNames } from '#core/table/compare-names'
import type { Cell } from '#core/table/table'
import { findsOutliers, needsTarget } from '#core/tasks/by-task'
import { type MetricName, metrics } from '#core/tasks/metrics'
import {
  describeRows,
  formatInterval,
  isAheadOfBaseline,
  scoreCaveats,
  testSetNames
} from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatMoment } from '#presentation/moments'
import { formatNumber, formatSeconds } from '#presentation/numbers'
import { describeJudgement } from '#presentation/outliers'
import { findDepartures, settingColumns } from '#presentation/setting-columns'
import type { EvaluationsById } from './use-comparison'

export interface ModelCell {
  /** The value that the cell is sorted by. */
  value: Cell
  text: string
  /** A smaller line under the text. */
  context?: string
  /** A warning under the text and its context. */
  caution?: string
  title?: string
  /** True if most of the models have a different value for this setting. */
  differs?: boolean
}

export interface ModelColumn {
  label: string
  numeric: boolean
  /** Whether the first click sorts from high to low. Metric columns use this to put the best model first. */
  descending?(model: ModelSummary): boolean
  cell(model: ModelSummary): ModelCell
}

export const nameColumn: ModelColumn = {
  label: 'Model',
  numeric: false,
  cell: ({ name }) => ({ value: name, text: name })
}

const dateColumn: ModelColumn = {
  label: 'Fitted',
  numeric: false,
  descending: () => true,
  cell: ({ createdAt }) => ({ value: createdAt, text: formatMoment(createdAt) })
}

/**
 * The column for outlier models. It sorts by the ROC area on the known cases, which does not depend on how many rows
 * are flagged.
 */
const unusualColumn: ModelColumn = {
  label: 'Unusual rows',
  numeric: true,
  descending: () => true,
  cell({ fittedTarget }) {
    if (!findsOutliers(fittedTarget)) return { value: null, text: '–' }
    const { known, flagged } = fittedTarget
    const cell = { text: `${formatCount(flagged)} flagged`, title: describeJudgement(fittedTarget) }
    if (!known) return { ...cell, value: null }
    const found = `${formatCount(known.found)} of ${formatCount(known.cases)} known`
    const rocArea = formatMetric('rocAuc', known.rocAuc ?? undefined)
    return { ...cell, value: known.rocAuc ?? null, context: `${found} · ROC area ${rocArea}` }
  }
}

/** The metric to show for a model: the chosen metric if it applies to the model's task, otherwise the model's goal. */
export function metricOf({ fittedTarget, settings }: ModelSummary, chosen: MetricName): MetricName {
  return metrics[chosen].task === fittedTarget.task ? chosen : goalOf(settings, fittedTarget)
}

function cautionOf(evaluation: Evaluation): string {
  const parts: string[] = []
  // A refit needs no warning. It is mentioned in the cell's `context` instead.
  const caveats = scoreCaveats({ ...evaluation, beforeRefit: false })
  if (caveats) parts.push(caveats)
  // The caveats already say whether the model was tuned on these rows.
  const notes = evaluation.notes.filter(({ code }) => code !== 'tuned')
  if (!evaluation.beatsBaseline)
    parts.push(
      isAheadOfBaseline(evaluation) ? 'not clearly better than the baseline' : 'no better than the baseline'
    )
  else if (notes.length > 0) parts.push(counted(notes.length, 'note'))
  return parts.join(' · ')
}

function metricColumn(source: TestSet, evaluations: EvaluationsById, chosen: MetricName): ModelColumn {
  return {
    label: testSetNames[source],
    numeric: true,
    descending: (model) => metrics[metricOf(model, chosen)].higherIsBetter,
    cell(model) {
      const evaluation = evaluations.get(model.id)?.[source]
      if (evaluation === undefined) return { value: null, text: '…' }
      if (evaluation === null) return { value: null, text: '–' }
      const metric = metricOf(model, chosen)
      const interval = evaluation.intervals[metric]
      const context = interval ? [formatInterval(metric, interval)] : []
      if (evaluation.beforeRefit) context.push('before the refit')
      return {
        value: evaluation[metric] ?? null,
        text: formatMetric(metric, evaluation[metric]),
        context: context.join('\n'),
        caution: cautionOf(evaluation),
        title: [
          `${metrics[metric].label} on ${describeRows(evaluation)}, with its 95% interval.`,
          ...evaluation.notes.map(({ message }) => message)
        ].join('\n')
      }
    }
  }
}

function numberColumn(
  label: string,
  key: 'supportVectors' | 'fitSeconds',
  format: (value: number) => string
): ModelColumn {
  return { label, numeric: true, cell: (model) => ({ value: model[key], text: format(model[key]) }) }
}

/** A main setting gets a column if any model has it. Any other setting gets one only if the models differ in it. */
function columnsForSettings(models: ModelSummary[]): ModelColumn[] {
  const columns: ModelColumn[] = []
  for (const setting of settingColumns) {
    const values = models.map((model) => setting.cellFor(model))
    const differsByModel = findDepartures(setting, models)
    const isWorthShowing = setting.main
      ? values.some((value) => value !== null)
      : differsByModel.includes(true)
    if (!isWorthShowing) continue
    columns.push({
      label: setting.label,
      numeric: values.some((value) => typeof value === 'number'),
      cell(model) {
        const value = setting.cellFor(model)
        return {
          value,
          text: typeof value === 'number' ? formatNumber(value) : (value ?? '–'),
          title: setting.detail?.(model),
          differs: value !== null && differsByModel[models.indexOf(model)]
        }
      }
    })
  }
  return columns
}

/** The columns after the name: first the metrics, then the date and the settings, and then size and speed. */
export function modelColumns(
  models: ModelSummary[],
  evaluations: EvaluationsById,
  metric: MetricName
): ModelColumn[] {
  const columns: ModelColumn[] = []
  if (models.some(({ fittedTarget }) => needsTarget(fittedTarget)))
    columns.push(...testSets.map((source) => metricColumn(source, evaluations, metric)))
  if (models.some(({ fittedTarget }) => findsOutliers(fittedTarget))) columns.push(unusualColumn)
  columns.push(
    dateColumn,
    ...columnsForSettings(models),
    numberColumn('Support vectors', 'supportVectors', formatCount),
    numberColumn('Fit time', 'fitSeconds', formatSeconds)
  )
  return columns
}

/**
 * Whether the column is sorted in ascending order. `model` is needed because the direction of a metric column depends
 * on the model's metric.
 */
export function sortsAscending(column: ModelColumn, model: ModelSummary, reversed: boolean): boolean {
  const startsDescending = column.descending?.(model) ?? false
  return reversed ? startsDescending : !startsDescending
}

/** Sorts models by a column. Models with an empty cell come last in either direction. */
export function sortedBy(models: ModelSummary[], column: ModelColumn, reversed: boolean): ModelSummary[] {
  const sign = sortsAscending(column, models[0], reversed) ? 1 : -1
  return models.toSorted((first, second) => {
    const a = column.cell(first).value
    const b = column.cell(second).value
    if (a === null) return b === null ? 0 : 1
    if (b === null) return -1
    if (typeof a === 'number' && typeof b === 'number') return sign * (a - b)
    return sign * compareNames(String(a), String(b))
  })
}
