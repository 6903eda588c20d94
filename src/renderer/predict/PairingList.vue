<script setup lang="ts">
// Lets the user choose which input column to read for each of the model's columns.
import { computed, ref } from 'vue'
import { formatCount } from '#core/phrases'
import type { ColumnMapping, Pairing } from '#core/predict/match-columns'
import { type Choice, namedChoices, filterByName } from '../ui/choice'
import NameText from '../ui/NameText.vue'
import SearchBox from '../ui/SearchBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{ pairings: Pairing[]; columns: string[] }>()
const emit = defineEmits<{ pair: [pairs: ColumnMapping] }>()

const MAX_LISTED = 30

const search = ref('')
const matching = computed(() => filterByName(props.pairings, search.value))

/**
 * The value of a select in which nothing has been chosen yet. It differs from null, which means that the user chose
 * "none".
 */
const UNDECIDED = false
type ColumnChoice = string | null | typeof UNDECIDED

/** The three possible lists of choices. All selects share them, because a list can have 20,000 entries. */
const choiceLists = computed(() => {
  const columns: Choice<ColumnChoice>[] = namedChoices(props.columns)
  const prompt: Choice<ColumnChoice> = { value: UNDECIDED, label: 'Choose a column…', disabled: true }
  const matched = columns.concat({ value: null, label: '(none: missing in every row)' })
  return { matched, missing: [prompt, ...matched], target: columns.concat({ value: null, label: '(none)' }) }
})

function choicesFor({ missing, isTarget }: Pairing): Choice<ColumnChoice>[] {
  if (missing) return choiceLists.value.missing
  return isTarget ? choiceLists.value.target : choiceLists.value.matched
}

function pair({ name }: Pairing, chosen: ColumnChoice): void {
  emit('pair', [{ name, column: chosen === UNDECIDED ? null : chosen }])
}
</script>

<template>
  <SearchBox
    v-if="pairings.length > MAX_LISTED"
    v-model="search"
    label="Find one of the model’s columns"
    placeholder="Find a column"
  />
  <label v-for="pairing in matching.slice(0, MAX_LISTED)" :key="pairing.name" class="pairing gap-8 small">
    <span class="row gap-4"><NameText :name="pairing.name" />{{ pairing.isTarget ? ' (target)' : '' }}</span>
    <SelectBox
      :model-value="pairing.missing ? UNDECIDED : pairing.column"
      :choices="choicesFor(pairing)"
      @update:model-value="pair(pairing, $event)"
    />
  </label>
  <p v-if="matching.length > MAX_LISTED" class="small muted">
    and {{ formatCount(matching.length - MAX_LISTED) }} more
  </p>
</template>

<style scoped>
.pairing {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1.1fr);
  align-items: center;
}
</style>
