<script setup lang="ts">
// Replays the SMO solver step by step, showing the boundary and the two-variable problem of each step.
import { useTimeoutFn } from '@vueuse/core'
import { computed, ref, watch } from 'vue'
import { formatCount } from '#core/phrases'
import { twoClassShapes } from '#core/view/score-shapes'
import { formatNumber } from '#presentation/numbers'
import type { ReplayView } from '#presentation/pictures/replay-view'
import { classStyles } from '../../charts/class-style'
import PointChart from '../../charts/points/PointChart.vue'
import { lineEntry, markSymbols } from '../../charts/regions/legend-entries'
import { shapeLayers } from '../../charts/regions/shape-layers'
import { frameAfter } from './replay-frame'
import SubproblemChart from './SubproblemChart.vue'

const props = defineProps<{ replay: ReplayView }>()

/** The first steps move the boundary most, so the pause after each step starts long and shrinks by a factor. */
const PAUSE_MILLISECONDS = { first: 900, min: 60 }
const PAUSE_FACTOR = 0.9

const stepsTaken = ref(1)
const playing = ref(false)
const stepCount = computed(() => props.replay.steps.length)
const step = computed(() => props.replay.steps[stepsTaken.value - 1])
const frame = computed(() => frameAfter(props.replay, stepsTaken.value))
/** The dataset rows whose λ this step changes, and their numbers as the user sees them. */
const pairRows = computed(() => step.value.rows.map((point) => props.replay.points.rows[point]))
const rowNumbers = computed(() => pairRows.value.map((row) => formatCount(row + 1)))

const groups = computed(() => classStyles(props.replay.classes))
const layers = computed(() =>
  shapeLayers(twoClassShapes({ ...props.replay.grid, scores: frame.value.scores }), groups.value, false)
)
const legend = [
  { label: 'support vector', draw: markSymbols.ringed },
  { label: 'this step’s pair', draw: markSymbols.marked },
  lineEntry('boundary', 'boundary'),
  lineEntry('margin', 'margins')
]
const ending = computed(() => {
  if (stepsTaken.value < stepCount.value) return ''
  return props.replay.finished
    ? 'No pair violates the KKT conditions by more than the tolerance: SMO is done.'
    : 'The replay ends here; the fit itself went on.'
})

const pause = (): number =>
  Math.max(PAUSE_MILLISECONDS.min, PAUSE_MILLISECONDS.first * PAUSE_FACTOR ** stepsTaken.value)
const timer = useTimeoutFn(() => stepsTaken.value++, pause, { immediate: false })
watch([playing, stepsTaken], () => {
  if (stepsTaken.value === stepCount.value) playing.value = false
  if (playing.value) timer.start()
  else timer.stop()
})

function togglePlaying(): void {
  if (stepsTaken.value === stepCount.value) stepsTaken.value = 1
  playing.value = !playing.value
}

function stepBy(steps: number): void {
  playing.value = false
  stepsTaken.value = Math.max(1, Math.min(stepCount.value, stepsTaken.value + steps))
}
</script>

<template>
  <div class="stack grow">
    <div class="row">
      <button class="button primary play" @click="togglePlaying">{{ playing ? 'Pause' : 'Play' }}</button>
      <button class="button" @click="stepBy(-1)">Back</button>
      <button class="button" @click="stepBy(1)">Step</button>
      <input
        v-model.number="stepsTaken"
        class="grow"
        type="range"
        min="1"
        :max="stepCount"
        aria-label="SMO step"
      />
      <span class="figures">Step {{ formatCount(stepsTaken) }} of {{ formatCount(stepCount) }}</span>
    </div>
    <div class="charts grow">
      <PointChart
        :title="`The boundary after step ${formatCount(stepsTaken)}`"
        :caption="replay.caption"
        :x="replay.x"
        :y="replay.y"
        :points="{ ...replay.points, ringed: frame.ringed }"
        :groups="groups"
        :layers="layers"
        :legend="legend"
        :marked="pairRows"
        fixed
      />
      <SubproblemChart :step="step" :row-numbers="rowNumbers" />
    </div>
    <p class="account figures" role="status" :aria-live="playing ? 'off' : 'polite'">
      <template v-for="(name, side) in rowNumbers" :key="side">
        Row {{ name }}: λ {{ formatNumber(step.before[side]) }} → {{ formatNumber(step.after[side]) }}.
      </template>
      Dual {{ formatNumber(step.dualObjective, 6) }}, primal
      {{ step.primalObjective === null ? 'not yet feasible' : formatNumber(step.primalObjective, 6) }},
      largest KKT violation {{ formatNumber(Math.max(0, step.violation), 2) }}.
      <strong>{{ ending }}</strong>
    </p>
  </div>
</template>

<style scoped>
.play {
  width: 68px;
}
.charts {
  display: grid;
  grid-template: minmax(0, 1fr) / minmax(0, 3fr) minmax(0, 2fr);
  gap: 24px;
}
.account {
  min-height: 2lh;
}
</style>
