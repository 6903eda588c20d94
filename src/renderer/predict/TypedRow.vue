<script setup lang="ts">
// A form with one field for each feature, scored as it is typed.
import { computed, reactive, ref, useId } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatCount } from '#core/phrases'
import { useQuery } from '../bridge/use-request'
import { filterByName } from '../ui/choice'
import NameText from '../ui/NameText.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SearchBox from '../ui/SearchBox.vue'
import RowAnswer from './RowAnswer.vue'
import WhyDialog from './WhyDialog.vue'

const props = defineProps<{ model: ModelSummary }>()

const MAX_FIELDS = 60
const MAX_SUGGESTIONS = 200

/** The typed values by feature name, so that they are kept when the model changes. */
const typed = reactive(new Map<string, string>())
const search = ref('')
const explaining = ref(false)
const listId = useId()

const form = useQuery('predict.form', () => ({ modelId: props.model.id }))
const prediction = useQuery('predict.typed', () =>
  form.value
    ? { modelId: props.model.id, cells: form.value.map(({ name, typical }) => typed.get(name) ?? typical) }
    : undefined
)
const matchingFields = computed(() => filterByName(form.value ?? [], search.value))

function setField(name: string, { target }: Event): void {
  typed.set(name, (target as HTMLInputElement).value)
}
</script>

<template>
  <RequestFrame :request="form">
    <div class="stack grow">
      <section class="card flex-none" aria-label="Its prediction">
        <RequestFrame :request="prediction">
          <RowAnswer v-if="prediction.value" :model="model" :row="prediction.value">
            <button class="button push" @click="explaining = true">Why this prediction?</button>
          </RowAnswer>
        </RequestFrame>
      </section>
      <WhyDialog
        v-if="explaining && prediction.value"
        :model="model"
        :row="prediction.value"
        caption="The typed row"
        @close="explaining = false"
      />
      <section class="card stack grow form gap-6 scrolls" aria-label="The row">
        <div class="row">
          <h3>The row</h3>
          <button class="link small push" :disabled="typed.size === 0" @click="typed.clear()">Reset</button>
        </div>
        <p class="small muted">Each field starts at a typical value. An empty field counts as missing.</p>
        <SearchBox v-if="model.features.length > MAX_FIELDS" v-model="search" label="Find a feature" />
        <div class="fields">
          <label
            v-for="({ name, typical, levels, hint, isText }, index) in matchingFields.slice(0, MAX_FIELDS)"
            :key="name"
            class="field small"
            :class="{ text: isText }"
          >
            <NameText :name />
            <component
              :is="isText ? 'textarea' : 'input'"
              class="input figures"
              maxlength="10000"
              :aria-label="name"
              placeholder="Missing"
              :list="levels ? `${listId}-${index}` : undefined"
              :value="typed.get(name) ?? typical"
              @input="setField(name, $event)"
            />
            <span class="muted truncate">{{ hint }}</span>
            <datalist v-if="levels" :id="`${listId}-${index}`">
              <option v-for="level in levels.slice(0, MAX_SUGGESTIONS)" :key="level" :value="level" />
            </datalist>
          </label>
        </div>
        <p v-if="matchingFields.length > MAX_FIELDS" class="small muted">
          and {{ formatCount(matchingFields.length - MAX_FIELDS) }} more
        </p>
      </section>
    </div>
  </RequestFrame>
</template>

<style scoped>
.text {
  grid-column: 1 / -1;
}
.text textarea {
  height: 72px;
  padding: 4px 8px;
  resize: vertical;
}
.form > * {
  flex: none;
}
.fields {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(170px, 1fr));
  gap: 10px 14px;
  align-items: start;
}
.field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 1px;
}
</style>
