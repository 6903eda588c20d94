<script setup lang="ts">
import { computed } from 'vue'
import type { Remedy } from '#core/errors'
import { counted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { formatPercent } from '#presentation/numbers'
import { namedChoices } from '../../ui/choice'
import NoticeBox from '../../ui/NoticeBox.vue'
import SelectBox from '../../ui/SelectBox.vue'
import { useFit } from '../state/use-fit'

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const choices = computed(() =>
  namedChoices(fit.columns.filter(({ type }) => type !== 'date').map(({ name }) => name))
)
const classes = computed(() => fit.target.value?.classes ?? [])
const numeric = computed(() =>
  fit.columns.some(({ name, type }) => name === props.settings.target && type === 'number')
)
const remedies = computed(() => fit.target.failure?.remedies as Remedy<Partial<FitSettings>>[] | undefined)

const summary = computed(() => {
  const target = fit.target.value
  if (!target) return '…'
  if (target.task === 'regress') return 'A number: regression'
  if (classes.value.length > 2) return counted(classes.value.length, 'class', 'classes')
  const [, positive] = classes.value
  return `2 classes · positive: ${positive.name} (${formatPercent(positive.rows / target.rows, 0)})`
})
</script>

<template>
  <div class="stack target">
    <h2 class="small">Predict</h2>
    <SelectBox
      label="Target: the column to predict"
      :model-value="settings.target"
      :choices="choices"
      @update:model-value="fit.change({ target: $event })"
    />
    <NoticeBox
      v-if="fit.target.failure"
      class="small"
      :message="fit.target.failure.message"
      :remedies="remedies"
      @remedy="fit.change"
    />
    <div v-else class="row small">
      <span class="muted truncate grow" :title="summary">{{ summary }}</span>
      <button
        v-if="classes.length === 2"
        class="link"
        :aria-label="`Swap: make ${classes[0].name} the positive class`"
        @click="fit.change({ positive: classes[0].name })"
      >
        Swap
      </button>
      <button v-else-if="numeric && classes.length > 2" class="link" @click="fit.change({ task: 'regress' })">
        Treat as a number
      </button>
      <button v-else-if="numeric && fit.target.value" class="link" @click="fit.change({ task: 'classify' })">
        Treat as classes
      </button>
    </div>
  </div>
</template>

<style scoped>
.target {
  gap: 5px;
}
</style>
