package dev.rekindle.access.identity;

import com.google.common.base.Throwables;
import com.unboundid.asn1.ASN1OctetString;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResult;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.controls.SimplePagedResultsControl;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.HostNameSSLSocketVerifier;
import dev.rekindle.catalog.kinds.Ldap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import javax.net.SocketFactory;

/** One connection to an LDAP server. Every method blocks. A search gives all of its entries or fails. */
final class Directory implements AutoCloseable {
    private static final int CONNECT_MILLIS = 5_000;
    private static final int RESPONSE_MILLIS = 15_000;
    private static final int PAGE = 500;
    private static final int MAX_ENTRIES = 500_000;

    /** How servers refuse a wrong password, and an account that is locked, expired or has no password. */
    private static final Set<ResultCode> REFUSALS = Set.of(
            ResultCode.INVALID_CREDENTIALS,
            ResultCode.INAPPROPRIATE_AUTHENTICATION,
            ResultCode.CONSTRAINT_VIOLATION,
            ResultCode.UNWILLING_TO_PERFORM,
            ResultCode.NO_SUCH_OBJECT);

    private final Ldap ldap;
    private final LDAPConnection connection;

    private Directory(Ldap ldap, LDAPConnection connection) {
        this.ldap = ldap;
        this.connection = connection;
    }

    static Directory open(Ldap ldap) throws LDAPException, IOException {
        LDAPURL url = new LDAPURL(ldap.url());
        LDAPConnectionOptions options = new LDAPConnectionOptions();
        options.setConnectTimeoutMillis(CONNECT_MILLIS);
        options.setResponseTimeoutMillis(RESPONSE_MILLIS);
        options.setUseSynchronousMode(true);
        options.setFollowReferrals(false);
        options.setSSLSocketVerifier(new HostNameSSLSocketVerifier(true));
        SocketFactory sockets =
                url.getScheme().equals("ldaps") ? Trust.sockets(ldap.caFile()) : SocketFactory.getDefault();
        LDAPConnection connection = new LDAPConnection(sockets, options, url.getHost(), url.getPort());
        try {
            if (ldap.startTls()) {
                ResultCode result = connection
                        .processExtendedOperation(new StartTLSExtendedRequest(Trust.sockets(ldap.caFile())))
                        .getResultCode();
                if (!result.equals(ResultCode.SUCCESS)) {
                    throw new LDAPException(result, "the server refused StartTLS");
                }
            }
            if (ldap.bindPassword() != null) {
                connection.bind(ldap.bindDn(), ldap.bindPassword().read());
            }
            return new Directory(ldap, connection);
        } catch (LDAPException | IOException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** The cause of a failure, on one line, without the names that were searched for. */
    static String describe(Exception failure) {
        if (failure instanceof LDAPException refused) {
            Throwable root = Throwables.getRootCause(refused);
            boolean unreachable = refused.getResultCode().equals(ResultCode.CONNECT_ERROR)
                    || refused.getResultCode().equals(ResultCode.LOCAL_ERROR);
            return refused.getResultCode().getName() + (unreachable ? ": " + root.getMessage() : "");
        }
        return String.valueOf(failure.getMessage());
    }

    List<Entry> search(String base, Filter filter, Collection<String> attributes) throws LDAPException {
        SearchRequest request = new SearchRequest(base, SearchScope.SUB, filter, attributes.toArray(String[]::new));
        List<Entry> entries = new ArrayList<>();
        ASN1OctetString cookie = null;
        do {
            request.setControls(new SimplePagedResultsControl(PAGE, cookie, false));
            SearchResult page = connection.search(request);
            if (page.getReferenceCount() > 0 && !ldap.ignoreReferrals()) {
                throw new LDAPException(ResultCode.REFERRAL);
            }
            entries.addAll(page.getSearchEntries());
            if (entries.size() > MAX_ENTRIES) {
                throw new LDAPException(ResultCode.SIZE_LIMIT_EXCEEDED);
            }
            SimplePagedResultsControl next = SimplePagedResultsControl.get(page);
            cookie = next != null && next.moreResultsToReturn() ? next.getCookie() : null;
        } while (cookie != null);
        return entries;
    }

    /** Do this last: the connection no longer has the rights of the account that searches. */
    boolean accepts(String dn, String password) throws LDAPException {
        try {
            connection.bind(dn, password);
            return true;
        } catch (LDAPException e) {
            if (REFUSALS.contains(e.getResultCode())) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public void close() {
        connection.close();
    }
}
