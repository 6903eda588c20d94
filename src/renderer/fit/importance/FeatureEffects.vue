<script setup lang="ts">
// Which way the features move the prediction: one as a chart beside the importance, and the leading ones in words below.
import { computed, useTemplateRef } from 'vue'
import type { ModelSummary } from '#contract/models'
import { among } from '#core/named'
import { describeCover, describeDirection, effectName, effectSubject } from '#presentation/effects'
import { useQuery } from '../../bridge/use-request'
import { namedChoices } from '../../ui/choice'
import EmptyState from '../../ui/EmptyState.vue'
import NameText from '../../ui/NameText.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectBox from '../../ui/SelectBox.vue'
import EffectChart from './EffectChart.vue'

const LEADING = 12

const props = defineProps<{
  model: ModelSummary
  /** The features by importance. Null while that is measured. */
  ranked: string[] | null
}>()
const chosen = defineModel<string | null>({ required: true })

const names = computed(() => {
  const usable = props.model.features.filter(({ type }) => type !== 'text').map(({ name }) => name)
  return [...new Set([...among(props.ranked ?? [], usable), ...usable])]
})
const name = computed(() =>
  chosen.value !== null && names.value.includes(chosen.value) ? chosen.value : names.value[0]
)
const isLeading = computed(() => names.value.indexOf(name.value) < LEADING)

const options = { paused: () => !props.ranked, onlyOnShow: true }
const leading = useQuery(
  'features.effects',
  () => ({ modelId: props.model.id, names: names.value.slice(0, LEADING) }),
  options
)
const other = useQuery(
  'features.effects',
  () => (isLeading.value ? undefined : { modelId: props.model.id, names: [name.value] }),
  options
)
const request = computed(() => (isLeading.value ? leading : other))
const drawn = computed(() => request.value.value?.filter(({ feature }) => feature.name === name.value))

const chart = useTemplateRef('chart')
function draw(feature: string): void {
  chosen.value = feature
  chart.value?.scrollIntoView({ block: 'nearest' })
}

const lines = computed(() =>
  (leading.value ?? []).map((effect) => ({
    feature: effect.feature.name,
    name: effectName(effect),
    subject: effectSubject(effect),
    direction: describeDirection(effect),
    cover: describeCover(effect)
  }))
)
/** Among many classes, each feature speaks of the one that it moves most. */
const subject = computed(() =>
  lines.value.every((line) => line.subject === lines.value[0].subject)
    ? lines.value.at(0)?.subject
    : undefined
)
</script>

<template>
  <section ref="chart" class="stack gap-4" :class="{ stale: !ranked }" aria-label="Effect">
    <div class="row">
      <h3 class="flex-none">Effect of</h3>
      <SelectBox
        label="Feature whose effect is drawn"
        :choices="namedChoices(names)"
        :model-value="name"
        @update:model-value="chosen = $event"
      />
    </div>
    <RequestFrame :request="request">
      <EffectChart
        v-for="effect in drawn"
        :key="effectName(effect)"
        :effect="effect"
        :model="model"
        :titled="drawn!.length > 1"
      />
      <EmptyState
        v-if="drawn?.length === 0 && !request.busy"
        title="No effect to draw"
        detail="The training rows have only one value of it."
      />
    </RequestFrame>
  </section>
  <table
    v-if="lines.length > 0"
    class="table directions"
    :class="{ stale: !ranked || leading.slow }"
    aria-label="Effects"
  >
    <thead>
      <tr>
        <th scope="col">Feature</th>
        <th scope="col">With all else equal{{ subject ? `, the ${subject}…` : '' }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="line in lines" :key="line.name">
        <th scope="row">
          <button class="link truncate" :aria-pressed="line.feature === name" @click="draw(line.feature)">
            <NameText :name="line.name" />
          </button>
        </th>
        <td class="breaks">
          {{ subject ? '' : `The ${line.subject}` }} {{ line.direction }}.
          <p v-if="line.cover" class="small muted">{{ line.cover }}</p>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
.directions {
  grid-column: 1 / -1;
  width: 100%;
  table-layout: fixed;
}
.directions th {
  vertical-align: top;
}
.directions th:first-child {
  width: 170px;
  padding-left: 0;
}
.link {
  display: block;
  max-width: 100%;
}
.link[aria-pressed='true'] {
  color: var(--text);
  font-weight: 600;
}
</style>
