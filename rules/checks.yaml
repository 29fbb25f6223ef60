# What `vaplint rules` and `vaplint explain` print.
param-crd-at-boot:
  summary: A bound, fail-closed policy takes a CRD as paramKind and matches boot requests.
  explanation: |
    An API server finds a paramKind through a discovery cache that it fills at start and then every 30 s.
    If the first fill comes before the CRDs are served, the kind is unknown until the next. Meanwhile a
    policy with failurePolicy Fail denies everything that its own matchConstraints match. So an installed
    CRD is not a safe CRD. One that is absent makes the denial permanent.

    If a denied write makes the API server or its supervisor exit, each start meets the same denial.

    What works: narrower matchConstraints on the policy, failurePolicy Ignore, a built-in paramKind, or no
    binding. For Gatekeeper: generateVAP false or failurePolicy Ignore in the template's CEL source, or
    generation switched off.

    What does not, because the denial comes first: selectors on the binding, matchConditions, Warn or Audit,
    parameterNotFoundAction Allow, a Constraint's match, and Gatekeeper's exempt namespaces. A
    namespaceSelector never exempts a cluster-scoped object other than a Namespace.
param-unusable:
  summary: A fail-closed binding's parameter is missing or wrongly scoped for a boot request that it matches.
  explanation: |
    Before it evaluates a policy, the API server collects the binding's parameters. That fails when none is
    found and parameterNotFoundAction is Deny; when the kind is namespaced, paramRef has no namespace and the
    request is cluster-scoped; and when paramRef has a namespace but the kind is cluster-scoped.

    Under failurePolicy Fail the request is then denied, even if the binding only warns. This does not heal.

    Create the parameter, correct paramRef, or narrow the binding.
condition-fails:
  summary: A matchCondition is certain to fail on a boot request, and its gate fails closed.
  explanation: |
    An error in a matchCondition denies the request under failurePolicy Fail, unless another condition is
    false. The usual cause is a field that the API server leaves out when it is empty: request.namespace for
    a cluster-scoped object, or request.subResource for a plain one.

    Guard the field with has(), or read it as request.?namespace.orValue('').
webhook-blocks-boot:
  summary: A fail-closed webhook served from inside the cluster matches boot requests.
  explanation: |
    After a cold start the webhook's pods are down, so the API server denies all that it matches. The pods
    come back only if the API server stays up, controllers and the scheduler hold their leases, and nodes
    are Ready and have a network. A webhook that denies one of those writes keeps itself down.

    Narrow its rules or selectors, or add matchConditions: unlike a policy's, they are checked first.
    failurePolicy Ignore also works, if the timeout is under 5 s or leases are not matched.
webhook-stalls-leases:
  summary: An in-cluster webhook, even a fail-open one, matches leader leases with a timeout of 5 s or more.
  explanation: |
    The controller manager and the scheduler allow 5 s for one renewal of their leases. A backend that
    hangs, as one on a lost node does, holds each renewal for the webhook's whole timeout, whatever its
    failurePolicy. Mutating webhooks are called in turn, so their timeouts add up; validating ones are called
    together, so the longest is added.

    Leave leases out, or bring the total under 5 s.
webhook-timeouts-add-up:
  summary: Fail-open webhooks can together hold a write for longer than the API server allows.
  explanation: |
    The API server fails a write after 34 s, whatever the failurePolicy of the webhook that it is waiting
    for. A backend that hangs, as one on a lost node does, takes the webhook's whole timeout. Mutating
    webhooks are called in turn, so their timeouts add up; validating ones are called side by side, so the
    longest is added. OpenShift also fails a write when either kind takes 13 s.

    Lower timeoutSeconds until the total is under the limit.
admission-cycle:
  summary: Gates block what their own or each other's backends need in order to start.
  explanation: |
    A webhook needs its pods, and they need to be created, scheduled and listed in an EndpointSlice, with
    a pod network, DNS and a certificate. A policy needs its paramKind's CRD, the controller that creates
    that, and its conversion webhook. When one of these waits for the gate itself, nothing breaks the cycle
    once the last pod is gone.

    Each set of gates that wait for each other is reported once, with its shortest cycle. Exempting the
    backend's namespace from one gate is usually enough.
backend-missing:
  summary: A dump shows that the Service of a fail-closed webhook, or of a conversion webhook, is gone.
  explanation: |
    Removing an application often leaves its webhook configuration behind. With no Service to call, a
    webhook that fails closed denies all that it matches, now and for good. That can include the namespace
    or the pods that would bring the application back.

    A CRD whose conversion webhook is gone cannot serve objects that are stored in another version. That is
    a warning.

    Delete the leftover configuration, or set failurePolicy Ignore until the Service is back.
