<script setup lang="ts">
// Shows how the features affect the prediction. One feature's effect is drawn beside the importance chart, and the
// effects of the most important features are described in a table below.
import { computed, useTemplateRef } from 'vue'
import type { ModelSummary } from '#contract/models'
import { among } from '#core/named'
import { describeProxies, describeDirection, effectName, effectSubject } from '#presentation/effects'
import { useQuery } from '../../bridge/use-request'
import { namedChoices } from '../../ui/choice'
import EmptyState from '../../ui/EmptyState.vue'
import NameText from '../../ui/NameText.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectBox from '../../ui/SelectBox.vue'
import EffectChart from './EffectChart.vue'

/** The number of features in the table. Their effects are fetched in one request. */
const LEADING_COUNT = 12

const props = defineProps<{
  model: ModelSummary
  /** The features' names, the most important first. It is null while their importance is being measured. */
  ranked: string[] | null
}>()
const chosen = defineModel<string | null>({ required: true })

/** The features whose effect can be drawn, which excludes free text. Ranked features come first. */
const names = computed(() => {
  const usable = props.model.features.filter(({ type }) => type !== 'text').map(({ name }) => name)
  return [...new Set([...among(props.ranked ?? [], usable), ...usable])]
})
const drawnName = computed(() =>
  chosen.value !== null && names.value.includes(chosen.value) ? chosen.value : names.value[0]
)
const isLeading = computed(() => names.value.indexOf(drawnName.value) < LEADING_COUNT)

const queryOptions = { paused: () => !props.ranked, cancelWhenHidden: true }
const leadingQuery = useQuery(
  'features.effects',
  () => ({ modelId: props.model.id, names: names.value.slice(0, LEADING_COUNT) }),
  queryOptions
)
/** A feature that is not among the leading ones needs a request of its own. */
const singleQuery = useQuery(
  'features.effects',
  () => (isLeading.value ? undefined : { modelId: props.model.id, names: [drawnName.value] }),
  queryOptions
)
const request = computed(() => (isLeading.value ? leadingQuery : singleQuery))
/** One feature can have several effects. For example, a date has one for each of its parts. */
const drawnEffects = computed(() =>
  request.value.value?.filter(({ feature }) => feature.name === drawnName.value)
)

const chart = useTemplateRef('chart')
function draw(feature: string): void {
  chosen.value = feature
  chart.value?.scrollIntoView({ block: 'nearest' })
}

const lines = computed(() =>
  (leadingQuery.value ?? []).map((effect) => ({
    feature: effect.feature.name,
    name: effectName(effect),
    subject: effectSubject(effect),
    direction: describeDirection(effect),
    proxyNote: describeProxies(effect)
  }))
)
/**
 * The outcome that all the lines describe, such as "chance of benign", for use in the heading. Undefined if the lines
 * differ. That can happen with many classes, where each line describes the class that its feature affects most.
 */
const sharedSubject = computed(() =>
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
        :model-value="drawnName"
        @update:model-value="chosen = $event"
      />
    </div>
    <RequestFrame :request="request">
      <EffectChart
        v-for="effect in drawnEffects"
        :key="effectName(effect)"
        :effect="effect"
        :model="model"
        :titled="drawnEffects!.length > 1"
      />
      <EmptyState
        v-if="drawnEffects?.length === 0 && !request.busy"
        title="No effect to draw"
        detail="This feature has the same value in every training row."
      />
    </RequestFrame>
  </section>
  <table
    v-if="lines.length > 0"
    class="table directions"
    :class="{ stale: !ranked || leadingQuery.slow }"
    aria-label="Effects"
  >
    <thead>
      <tr>
        <th scope="col">Feature</th>
        <th scope="col">With all else equal{{ sharedSubject ? `, the ${sharedSubject}…` : '' }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="line in lines" :key="line.name">
        <th scope="row">
          <button
            class="link truncate"
            :aria-pressed="line.feature === drawnName"
            @click="draw(line.feature)"
          >
            <NameText :name="line.name" />
          </button>
        </th>
        <td class="breaks">
          {{ sharedSubject ? '' : `The ${line.subject}` }} {{ line.direction }}.
          <p v-if="line.proxyNote" class="small muted">{{ line.proxyNote }}</p>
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
