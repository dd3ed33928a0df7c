import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useCallback, useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../api.js';
import { reloadAll } from '../resource.js';
import { Failure } from './panel.js';
import { Form } from './form.js';
import type { Params } from '../route.js';

/** A change that the operator confirms before it is made. */
export interface Action {
  verb: string;
  /** What it is done to. */
  subject: string;
  consequence: string;
  isDangerous?: boolean;
  fields?: ComponentChildren;
  run: (values: Params) => Promise<unknown>;
  done: string;
}

const NOTICE_MS = 5000;

const Ask = createContext<(action: Action) => void>(() => undefined);

/** Holds the one dialog, which outlives the row that opened it. */
export function Confirmations({ children }: { children: ComponentChildren }): VNode {
  const [action, setAction] = useState<Action>();
  const [finished, setFinished] = useState<Action>();
  useEffect(() => {
    const timer = setTimeout(() => setFinished(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [finished]);

  // A dialog reports its closing a frame late, when the next may be open. So each asking has a dialog of its own.
  const ask = useCallback((asked: Action): void => setAction({ ...asked }), []);
  const dismiss = (): void => setAction((current) => (current === action ? undefined : current));

  return (
    <Ask.Provider value={ask}>
      {children}
      {action && <Dialog key={action} action={action} onDone={setFinished} onClose={dismiss} />}
      <p class="notice" role="status">
        {finished?.done}
      </p>
    </Ask.Provider>
  );
}

export function ActionButton(action: Action): VNode {
  const ask = useContext(Ask);
  const { verb, subject, isDangerous } = action;
  return (
    <button class={isDangerous ? 'danger' : ''} aria-label={`${verb} ${subject}`} onClick={() => ask(action)}>
      {verb}
    </button>
  );
}

interface DialogProps {
  action: Action;
  onDone: (action: Action) => void;
  onClose: () => void;
}

function Dialog({ action, onDone, onClose }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isRunning, setRunning] = useState(false);
  const [error, setError] = useState<string>();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function confirm(values: Params): Promise<void> {
    if (isRunning) return;
    setRunning(true);
    try {
      await action.run(values);
      dialog.current?.close();
      onDone(action);
    } catch (failure) {
      setError(messageOf(failure));
    }
    setRunning(false);
    reloadAll();
  }

  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="dialog-title">
      <Form onValues={(values) => void confirm(values)}>
        <h2 id="dialog-title">
          {action.verb} <bdi>{action.subject}</bdi>?
        </h2>
        <p>{action.consequence}</p>
        {action.fields}
        {error && <Failure message={error} />}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button class={action.isDangerous ? 'primary danger' : 'primary'} aria-disabled={isRunning}>
            {action.verb}
          </button>
        </footer>
      </Form>
    </dialog>
  );
}
