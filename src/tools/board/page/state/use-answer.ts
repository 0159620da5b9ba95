import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../base/problem.ts";
import { askServer } from "./reading.ts";

/** The server's answer to exactly this request. An answer to an earlier one is never given in its place. */
export function useAnswer<T>(path: string, body: object | null) {
  const key = JSON.stringify([path, body]);
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState<{ key?: string; answer?: T; error?: string }>({});

  useEffect(() => {
    let isWanted = true;
    const keep = (result: typeof last) => isWanted && setLast({ key, ...result });
    if (body)
      askServer<T>(path, body).then(
        (answer) => keep({ answer }),
        (error: unknown) => keep({ error: messageOf(error) }),
      );
    return () => void (isWanted = false);
  }, [key, tries]);

  function retry(): void {
    setLast({});
    setTries(tries + 1);
  }
  return { ...(last.key === key ? last : {}), retry };
}
