<script setup lang="ts">
import { watchDebounced } from '@vueuse/core'
import { computed, shallowRef, watch } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Loop } from '#core/numeric/loop'
import { counted, quotedList } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { useQuery, useRequest } from '../bridge/use-request'
import PointChart from '../charts/points/PointChart.vue'
import { useFit } from '../model-state/use-fit'
import { useSelection } from '../state/selection'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectBox from '../ui/SelectBox.vue'
import { groupStyles } from './group-styles'
import TargetSwitch from './TargetSwitch.vue'
import { rowsWords, useExplore } from './use-explore'

const RESAMPLE_AFTER_MS = 200

const props = defineProps<{ settings: FitSettings; plane: [string, string] }>()

const fit = useFit()
const explore = useExplore()
const selection = useSelection()
const viewport = shallowRef<Viewport | null>(null)
/** The viewport once it has come to rest, where the points are a sample. */
const sampledIn = shallowRef<Viewport | null>(null)

watch([() => props.plane[0], () => props.plane[1]], () => (viewport.value = sampledIn.value = null), {
  flush: 'sync'
})

const lassoed = useRequest('explore.loopRows')
const request = useQuery('explore.scatter', () => {
  const [x, y] = props.plane
  return { ...explore.rowsFor(props.plane), x, y, viewport: sampledIn.value }
})
const answer = computed(() => request.answer)
const scatter = computed(() => answer.value?.value)
const partial = computed(
  () =>
    !!scatter.value &&
    scatter.value.points.rows.length < scatter.value.rowCount - scatter.value.rowsWithMissing
)

watchDebounced(viewport, (shown) => (sampledIn.value = partial.value || sampledIn.value ? shown : null), {
  debounce: RESAMPLE_AFTER_MS
})

const choices = computed(() =>
  ['x', 'y'].map((side) => fit.columns.map(({ name }) => ({ value: name, label: `${side}: ${name}` })))
)
const groups = computed(() => (scatter.value ? groupStyles(scatter.value.groups) : []))
const features = computed(() => [...new Set(props.plane)].filter((name) => name !== props.settings.target))

const caption = computed(() => {
  if (!answer.value) return ''
  const { points, inView, rowsWithMissing: withGaps, rowCount, x, y } = answer.value.value
  const where = inView < rowCount - withGaps ? ' in view' : withGaps > 0 ? ' with both values' : ''
  const gaps = withGaps > 0 ? `; ${counted(withGaps, 'has', 'have')} a gap` : ''
  const spread = x.levels || y.levels ? ' Equal values are spread apart.' : ''
  const { training } = answer.value.asked
  return `${rowsWords(points.rows.length, inView, !!training)}${where}${gaps}.${training ? ` Coloured by ${training.target}.` : ''}${spread}`
})
const details = computed(() => {
  if (!answer.value?.asked.training) return []
  const { groups, points } = answer.value.value
  const label = `${answer.value.asked.training.target}${groups.ordered ? ' range' : ''}`
  return [{ label, of: (index: number) => groups.names[points.groups[index]] }]
})

async function rowsInLoop(loop: Loop, hiddenGroups: number[]): Promise<Int32Array | undefined> {
  if (!answer.value) return undefined
  const { viewport, ...plane } = answer.value.asked
  return lassoed.run({ ...plane, loop, hiddenGroups })
}

/** Choosing the other axis's column swaps the two. */
function choose(side: number, name: string): void {
  const [x, y] = props.plane
  explore.showPlane(name === props.plane[1 - side] ? [y, x] : side === 0 ? [name, y] : [x, name])
}
</script>

<template>
  <div class="card stack grow">
    <div class="row">
      <SelectBox
        v-for="(label, side) in ['Horizontal axis', 'Vertical axis']"
        :key="side"
        class="axis"
        :label="label"
        :model-value="plane[side]"
        :choices="choices[side]"
        @update:model-value="choose(side, $event)"
      />
      <TargetSwitch class="switch flex-none" />
      <button
        v-if="explore.training && features.length > 0"
        class="button push"
        @click="explore.sendToFit({ features, select: null }, quotedList(features))"
      >
        Fit on {{ features.length > 1 ? 'these two' : 'this one' }}
      </button>
    </div>
    <RequestFrame :request="request">
      <RequestFrame :request="lassoed">
        <PointChart
          v-if="scatter"
          v-model:viewport="viewport"
          untitled
          :title="`${scatter.y.title} against ${scatter.x.title}`"
          :caption="caption"
          :x="scatter.x"
          :y="scatter.y"
          :points="scatter.points"
          :groups="groups"
          :details="details"
          :selection="selection"
          :rows-in-loop="partial ? rowsInLoop : undefined"
        />
      </RequestFrame>
    </RequestFrame>
  </div>
</template>

<style scoped>
.axis {
  flex: 0 1 220px;
}
.switch {
  margin-left: 6px;
}
</style>
