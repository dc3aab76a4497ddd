# For Fedora, and for Enterprise Linux with EPEL. This recipe has not been tried.
# Neither packages libotf: build OTF 1.12.5 first, so that otfconfig is there.
%bcond_without otf2
%bcond_without mpi

Name:           otfutils
Version:        0.2.0
Release:        1%{?dist}
Summary:        Tools for the event traces of parallel programs
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.xz

BuildRequires:  gcc gcc-c++ make gettext
BuildRequires:  /usr/bin/otfconfig
BuildRequires:  pkgconfig(glib-2.0) >= 2.68
BuildRequires:  pkgconfig(libdw) pkgconfig(libelf)
BuildRequires:  pkgconfig(libedit)
BuildRequires:  pkgconfig(libisal)
BuildRequires:  pkgconfig(libmicrohttpd) >= 0.9.71
BuildRequires:  pkgconfig(yajl) >= 2.0
BuildRequires:  pkgconfig(zlib)
BuildRequires:  pkgconfig(check) python3-pytest
%if %{with otf2}
BuildRequires:  otf2-devel
%endif
%if %{with mpi}
BuildRequires:  openmpi-devel
%endif
Recommends:     binutils texlive-latex texlive-lm texlive-pgfplots
# The OpenType library has an otfdump too.
Conflicts:      libotf

%description
otfutils reads OTF and OTF2 traces, and tells where the time goes, which process
differs, who waits for whom and what changed since the last run.

%if %{with mpi}
%package mpi
Summary:        otfprofile for many nodes
Requires:       %{name} = %{version}-%{release}

%description mpi
otfprofile-mpi shares the reading of a trace among the ranks of an MPI job.
%endif

%prep
%autosetup

%build
%{?with_mpi:%{_openmpi_load}}
%configure --with-isal %{?with_otf2:--with-otf2}%{!?with_otf2:--without-otf2} \
    %{?with_mpi:--with-mpi MPI_MODULE=ompi-c}%{!?with_mpi:--without-mpi}
%make_build

%install
%make_install
%find_lang %{name}

%check
%{?with_mpi:%{_openmpi_load}}
%make_build check

%files -f %{name}.lang
%license COPYING
%{_bindir}/otf*
%{_datadir}/bash-completion/completions/otf*
%{_docdir}/%{name}
%{_mandir}/man1/otf*.1*
%{_mandir}/man7/otfutils.7*
%if %{with mpi}
%exclude %{_bindir}/otfprofile-mpi
%exclude %{_datadir}/bash-completion/completions/otfprofile-mpi
%exclude %{_mandir}/man1/otfprofile-mpi.1*

%files mpi
%{_bindir}/otfprofile-mpi
%{_datadir}/bash-completion/completions/otfprofile-mpi
%{_mandir}/man1/otfprofile-mpi.1*
%endif
