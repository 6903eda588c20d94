<script setup lang="ts">
// A scatter plot of two columns. `plane` holds their names, as [x, y].
import { watchDebounced } from '@vueuse/core'
import { computed, shallowRef, watch } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Polygon } from '#core/numeric/polygon'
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
import { describeRows, useExplore } from './use-explore'

const RESAMPLE_AFTER_MS = 200

const props = defineProps<{ settings: FitSettings; plane: [string, string] }>()

const fit = useFit()
const explore = useExplore()
const selection = useSelection()
const viewport = shallowRef<Viewport | null>(null)
/** The viewport that the points are sampled from. It follows `viewport` once panning or zooming has stopped. */
const sampledViewport = shallowRef<Viewport | null>(null)

function resetViewport(): void {
  viewport.value = null
  sampledViewport.value = null
}
watch([() => props.plane[0], () => props.plane[1]], resetViewport, { flush: 'sync' })

const lassoRequest = useRequest('explore.loopRows')
const request = useQuery('explore.scatter', () => {
  const [x, y] = props.plane
  return { ...explore.rowsFor(props.plane), x, y, viewport: sampledViewport.value }
})
const answer = computed(() => request.answer)
const scatter = computed(() => answer.value?.value)
/** True if the plot shows only some of the rows that have both values. */
const isPartial = computed(() => {
  if (!scatter.value) return false
  const { points, rowCount, rowsWithMissing } = scatter.value
  return points.rows.length < rowCount - rowsWithMissing
})

function resample(): void {
  if (isPartial.value || sampledViewport.value) sampledViewport.value = viewport.value
}
watchDebounced(viewport, resample, { debounce: RESAMPLE_AFTER_MS })

const choices = computed(() =>
  ['x', 'y'].map((side) => fit.columns.map(({ name }) => ({ value: name, label: `${side}: ${name}` })))
)
const groups = computed(() => (scatter.value ? groupStyles(scatter.value.groups) : []))
const features = computed(() => [...new Set(props.plane)].filter((name) => name !== props.settings.target))

const caption = computed(() => {
  if (!answer.value) return ''
  const { points, inView, rowsWithMissing, rowCount, x, y } = answer.value.value
  const { training } = answer.value.asked
  let rows = describeRows(points.rows.length, inView, !!training)
  if (inView < rowCount - rowsWithMissing) rows += ' in view'
  else if (rowsWithMissing > 0) rows += ' with both values'
  if (rowsWithMissing > 0) rows += `; ${counted(rowsWithMissing, 'has', 'have')} a missing value`
  const sentences = [`${rows}.`]
  if (training) sentences.push(`Coloured by ${training.target}.`)
  if (x.levels || y.levels) sentences.push('Equal values are spread apart.')
  return sentences.join(' ')
})
const details = computed(() => {
  if (!answer.value?.asked.training) return []
  const { groups, points } = answer.value.value
  const { target } = answer.value.asked.training
  const label = groups.ordered ? `${target} range` : target
  return [{ label, valueAt: (index: number) => groups.names[points.groups[index]] }]
})

async function rowsInLoop(loop: Polygon, hiddenGroups: number[]): Promise<Int32Array | undefined> {
  if (!answer.value) return undefined
  const { viewport, ...plane } = answer.value.asked
  return lassoRequest.run({ ...plane, loop, hiddenGroups })
}

/** Choosing the other axis's column swaps the two. */
function chooseColumn(side: number, name: string): void {
  const [x, y] = props.plane
  if (name === props.plane[1 - side]) explore.showPlane([y, x])
  else if (side === 0) explore.showPlane([name, y])
  else explore.showPlane([x, name])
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
        @update:model-value="chooseColumn(side, $event)"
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
      <RequestFrame :request="lassoRequest">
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
          :rows-in-loop="isPartial ? rowsInLoop : undefined"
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
