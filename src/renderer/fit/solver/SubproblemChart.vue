<script setup lang="ts">
// The two-variable problem of one SMO step: its box, its equality line, and the optimum clipped to the box.
import type { ChartConfiguration, ChartDataset } from 'chart.js'
import { computed } from 'vue'
import type { ReplayStep } from '#core/svm/solvers/replay'
import { withAlpha } from '#presentation/colours'
import { formatNumber } from '#presentation/numbers'
import { axisTitle } from '../../charts/chart-setup'
import ChartFrame, { type DataTable } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'

const props = defineProps<{
  step: ReplayStep
  /** The numbers of the step's two rows, as the user sees them. */
  rowNumbers: string[]
}>()

/** The λ of the first row and the λ of the second row. */
type Point = number[]

/**
 * If the box is larger than this multiple of the largest λ, only part of it is drawn. Otherwise the step would be too
 * small to see.
 */
const MAX_BOX_RATIO = 4
/** The chart's span when only part of the box is drawn, as a multiple of the largest λ. */
const CUT_BOX_RATIO = 1.5
/** The optimum is drawn no further from the step's end than this share of the chart's span. */
const MAX_OVERSHOOT = 0.45
/** This share of the span is left free on each side. */
const PADDING = 0.12
const ROUNDING_TOLERANCE = 1e-9

const isClipped = computed(() => {
  const { after, unclipped } = props.step
  return after.some((value, side) => Math.abs(value - unclipped[side]) > ROUNDING_TOLERANCE * (1 + value))
})

/** The ends of both axes, and where the unclipped optimum is drawn. */
const geometry = computed(() => {
  const { before, after, unclipped, bounds } = props.step
  const largestLambda = Math.max(...before, ...after)
  const boxSize = Math.max(...bounds)
  const span = boxSize <= MAX_BOX_RATIO * largestLambda ? boxSize : CUT_BOX_RATIO * largestLambda

  // A distant optimum is moved along the line to the chart's edge. The data table shows its true position.
  const overshoot = Math.abs(unclipped[0] - after[0])
  const drawnShare = Math.min(1, (MAX_OVERSHOOT * span) / overshoot || 0)
  const optimum = after.map((value, side) => value + (unclipped[side] - value) * drawnShare)
  return {
    optimum,
    isOptimumPulledIn: overshoot > MAX_OVERSHOOT * span,
    min: Math.min(0, ...optimum) - PADDING * span,
    max: Math.max(span, ...optimum) + PADDING * span
  }
})

/** Returns the point on the constraint line (constant Σ λ y) where the first row has this λ. */
function pointOnLine(firstLambda: number): Point {
  const { before, labels } = props.step
  return [firstLambda, before[1] - labels[0] * labels[1] * (firstLambda - before[0])]
}

/** The outline of the box 0 ≤ λ ≤ C. A huge or infinite bound is clamped to a finite value outside the chart. */
function boxOutline(): Point[] {
  const [right, top] = props.step.bounds.map((bound) => Math.min(bound, 2 * geometry.value.max))
  return [
    [0, 0],
    [right, 0],
    [right, top],
    [0, top],
    [0, 0]
  ]
}

function dataset(
  label: string,
  points: Point[],
  style: Partial<ChartDataset<'scatter'>>
): ChartDataset<'scatter'> {
  return { label, data: points.map(([x, y]) => ({ x, y })), borderWidth: 1.5, ...style }
}

const config = computed((): ChartConfiguration<'scatter'> => {
  const { before, after } = props.step
  const { optimum, isOptimumPulledIn, min, max } = geometry.value
  const colours = theme.value
  const lineStyle = { showLine: true, pointRadius: 0, pointHitRadius: 0 }
  const [x, y] = props.rowNumbers.map((rowNumber) => ({
    min,
    max,
    ticks: { maxTicksLimit: 6, includeBounds: false },
    ...axisTitle(`λ of row ${rowNumber}`)
  }))
  const datasets = [
    dataset('after', [after], {
      pointRadius: 6,
      backgroundColor: colours.accent,
      borderColor: colours.surface
    }),
    dataset('before', [before], {
      pointRadius: 5,
      backgroundColor: colours.surface,
      borderColor: colours.text
    }),
    dataset(isOptimumPulledIn ? 'towards the best on the line' : 'best on the line', [optimum], {
      pointStyle: 'crossRot',
      pointRadius: 9,
      borderColor: colours.bad
    }),
    dataset('Σ λ y = 0', [pointOnLine(min), pointOnLine(max)], {
      ...lineStyle,
      pointStyle: 'line',
      borderColor: colours.text
    }),
    dataset('the box', boxOutline(), {
      ...lineStyle,
      pointStyle: 'rect',
      fill: 'shape',
      borderColor: colours.accent,
      backgroundColor: withAlpha(colours.accent, 0.1)
    })
  ]
  return { type: 'scatter', data: { datasets }, options: { scales: { x, y } } }
})

const caption = computed(() => {
  const { bounds } = props.step
  const distinctBounds = Array.from(new Set(bounds), (bound) => formatNumber(bound))
  const box = bounds.every(Number.isFinite) ? `0 ≤ λ ≤ ${distinctBounds.join(' and ')}` : 'λ ≥ 0'
  return isClipped.value
    ? `The best point on the line lies outside the box (${box}), so the step is clipped at its edge.`
    : `The best point on the line lies inside the box (${box}), so the step goes all the way.`
})

function dataTable(): DataTable {
  const { before, unclipped, after, bounds } = props.step
  return {
    columns: ['Point', ...props.rowNumbers.map((rowNumber) => `λ of row ${rowNumber}`)],
    rows: [
      ['before', ...before],
      ['best on the line', ...unclipped],
      ['after', ...after],
      ['upper bound', ...bounds]
    ]
  }
}
</script>

<template>
  <ChartFrame title="The two-variable problem" :caption="caption" :config="config" :data-table="dataTable" />
</template>
